package dev.pushbench.lab.worker;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Real workers on loopback ports, in the test's own JVM. */
final class InProcessWorkers implements AutoCloseable {
    final List<Worker> workers;

    InProcessWorkers(int count, Path keys) {
        workers = Stream.generate(() -> new Worker(Workers.address("127.0.0.1:0"), keys, 1, line -> {}))
                .limit(count)
                .toList();
    }

    String option() {
        return "workers=" + workers.stream().map(Worker::address).collect(Collectors.joining(","));
    }

    WorkerPool join(String... options) {
        return WorkerPool.join(
                Specs.plan(option() + " worker-wait=1s " + String.join(" ", options) + " scenario=broadcast")
                        .settings());
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}
