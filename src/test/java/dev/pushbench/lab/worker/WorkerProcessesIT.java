package dev.pushbench.lab.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.target.Jvm;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Workers in JVMs of their own. */
@Timeout(300)
@EnabledOnOs(OS.LINUX)
class WorkerProcessesIT {
    private static final String BRIEF = "transports=ws ping=false drain=5s";

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        started.forEach(process -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        });
    }

    private Process java(List<String> launcher, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.addAll(Jvm.generatorCommand());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private Process worker(String... launcher) throws IOException {
        return java(List.of(launcher), WorkerMain.class.getName(), "127.0.0.1:0", "1", "0");
    }

    private static WorkerPool join(Process... workers) {
        return WorkerPool.join(Specs.plan("worker-wait=1m workers="
                        + Stream.of(workers)
                                .map(worker -> WorkerProcess.address(worker).orElseThrow())
                                .collect(Collectors.joining(",")))
                .settings());
    }

    private static void signal(String name, Process process) {
        try {
            new ProcessBuilder("kill", "-" + name, String.valueOf(process.pid()))
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theControllerOfTenMillionClientsFitsInASmallHeap() throws IOException {
        Process controller = java(List.of(), "-Xms64m", "-Xmn24m", "-Xmx160m", TenMillion.class.getName());

        assertThat(controller.inputReader(UTF_8).lines().toList())
                .last()
                .isEqualTo("10000000 clients, [10,000,000 lost], 10000 listed");
    }

    @Test
    void clocksThatAreSecondsApartAreCorrectedAndOneThatDriftsIsDoubted() throws IOException {
        assumeTrue(
                Boolean.getBoolean("docker.required") || Files.exists(Path.of("/usr/bin/faketime")),
                "it needs faketime");
        try (WorkerPool pool = join(worker(), worker("faketime", "-m", "-f", "+7 x1.05"));
                Loops loops = new Loops(1);
                ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            RunSpec spec = Specs.run(BRIEF, "scenario=broadcast clients=4 rate=50 duration=2s objective=p50=1s");

            RunResult run = PlainDriver.drive(pool.run(spec, Server.reach(server.url(), null), loops, false));

            assertThat(run.delivery()).isEqualTo(new Delivery(400, 400, 0, 0, 0, 0, 0, 0, 0, 0));
            WorkerResult exact = run.workers().get(0);
            WorkerResult drifting = run.workers().get(1);
            assertThat(exact.clockErrorMicros()).isZero();
            assertThat(drifting.clockErrorMicros())
                    .as("5% of the load at least")
                    .isBetween(100_000L, 3_000_000L);
            assertThat(drifting.remoteLatencyMs().p50() - exact.localLatencyMs().p50())
                    .isBetween(10.0, drifting.clockErrorMicros() / 1e3);
            assertThat(run.doubts()).contains(Doubt.CLOCK);
        }
    }

    @Test
    void aWorkerThatStallsIsNamedAndOneThatIsOnlyBusyIsKept() throws IOException {
        Process stalling = worker();
        // The first of its pauses is shorter than the silence after which a worker is given up.
        ScriptedServer.Script pauses = (n, feed) -> {
            if (n == 2) {
                signal("STOP", stalling);
                CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS).execute(() -> signal("CONT", stalling));
            }
            feed.deliver(n);
        };
        RunSpec spec = Specs.run(BRIEF, "scenario=broadcast clients=4 rate=10 duration=1s objective=p99=1m");
        try (WorkerPool pool = join(worker(), stalling);
                Loops loops = new Loops(1);
                ScriptedServer pausing = new ScriptedServer(pauses);
                ScriptedServer freezing = new ScriptedServer((n, feed) -> signal("STOP", stalling))) {
            String name = pool.links.get(1).name();

            RunResult paused = PlainDriver.drive(pool.run(spec, Server.reach(pausing.url(), null), loops, false));
            assertThat(paused.verdict()).isEqualTo(Verdict.INVALID);
            assertThat(paused.reasons()).singleElement().asString().startsWith("worker " + name + " stalled for ");
            assertThat(paused.delivery()).isNull();
            assertThat(paused.lostAWorker()).isFalse();

            RunResult frozen = PlainDriver.drive(pool.run(spec, Server.reach(freezing.url(), null), loops, false));
            assertThat(frozen.verdict()).isEqualTo(Verdict.INVALID);
            assertThat(frozen.error()).startsWith("worker " + name + " was lost");
            assertThat(frozen.delivery()).isNull();
        }
    }
}
