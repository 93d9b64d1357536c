package dev.pushbench.lab.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Starts a worker in a JVM of its own, with the flags of any generator. */
@API(status = INTERNAL)
public final class WorkerProcess {
    /** Of the machine's memory, as for one generator. */
    private static final double HEAP_PERCENT = 40;

    /** One that has its machine to itself needs the rest only for sockets and buffers. */
    private static final double HEAP_PERCENT_ALONE = 60;

    private WorkerProcess() {}

    /** Runs one with this process's console, and returns its exit code. A zero limit is none. */
    public static int run(String listen, @Nullable Path keys, Duration idleLimit) {
        Workers.address(listen);
        List<String> args = new ArrayList<>(List.of(
                listen, String.valueOf(Cores.unpinned().generatorCount()), String.valueOf(idleLimit.toSeconds())));
        Optional.ofNullable(keys).ifPresent(folder -> args.add(folder.toString()));
        Process worker = start(
                HEAP_PERCENT_ALONE, args, builder -> builder.inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE));
        return worker.onExit().join().exitValue();
    }

    /** One of so many on this machine, on a free loopback port. */
    static Process fork(int count, int threads, Path log) {
        return start(
                HEAP_PERCENT / count,
                List.of("127.0.0.1:0", String.valueOf(threads), "0"),
                builder -> builder.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile())));
    }

    /** Blocks until a forked one listens; empty if it ends first. */
    static Optional<String> address(Process forked) {
        return forked.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith(WorkerMain.LISTENING))
                .map(line -> line.substring(WorkerMain.LISTENING.length()))
                .findFirst();
    }

    private static Process start(double heapPercent, List<String> args, UnaryOperator<ProcessBuilder> console) {
        try {
            List<String> command = new ArrayList<>(Jvm.generatorCommand());
            command.add(String.format(Locale.ROOT, "-XX:MaxRAMPercentage=%.2f", heapPercent));
            command.add(WorkerMain.class.getName());
            command.addAll(args);
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
            return console.apply(builder).start();
        } catch (IOException e) {
            throw new LabException("cannot start a worker: " + e, e);
        }
    }
}
