package dev.pushbench.lab.experiment;

import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.CompilerThreads;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.worker.WorkerPool;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan's clients are: on this process's event loops, or on its workers if it has any.
 *
 * @param loops with workers, only the ping client is on them
 */
record Generator(Loops loops, @Nullable WorkerPool workers) {
    /** Workers that it starts share the cores, and log to the folder. */
    static Generator open(Settings settings, int cores, Path folder) {
        WorkerPool pool = Workers.of(settings)
                .map(workers -> workers.areForked()
                        ? WorkerPool.fork(workers.count(), cores, folder)
                        : WorkerPool.join(settings))
                .orElse(null);
        return new Generator(new Loops(pool == null ? cores : 1), pool);
    }

    Run measured(RunSpec spec, Server server, Observer observer) {
        CompilerThreads.yieldToClients();
        return workers == null ? Run.measured(spec, server, loops, observer) : workers.run(spec, server, loops, true);
    }

    Run unmeasured(RunSpec spec, Server server) {
        return workers == null ? Run.unmeasured(spec, server, loops) : workers.run(spec, server, loops, false);
    }

    /** How long the JIT compilers of a process with clients have worked so far. */
    long compilingMillis() {
        return workers == null
                ? ManagementFactory.getCompilationMXBean().getTotalCompilationTime()
                : workers.compilingMillis();
    }

    void requireReach(Server server) {
        if (workers != null) {
            workers.requireReach(server);
        }
    }

    boolean hasLostAWorker() {
        return workers != null && workers.hasLostOne();
    }

    void dismissWorkers() {
        if (workers != null) {
            workers.close();
        }
    }
}
