package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.target.Meters;
import dev.pushbench.lab.target.Server;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Unmeasured traffic that lets the JIT compilers of server and generator settle. It comes in rounds, so that connecting
 * and leaving are compiled too. A step of a search goes on to rehearse its own load: near capacity other code is hot,
 * and compiling it would decide the step.
 */
final class WarmUp {
    private static final Duration ROUND = Duration.ofSeconds(5);

    /** Code is compiled fully only after many thousand calls, so an early lull proves nothing. */
    private static final int FEWEST_ROUNDS = 3;

    /** How long the compilers have worked so far. A server that does not say is taken to have settled. */
    private record Compiling(Meters server, long ownMillis) {
        static Compiling now(Server server, Generator generator) {
            return new Compiling(server.actuator().meters(), generator.compilingMillis());
        }

        boolean hasSettledSince(Compiling earlier) {
            double serverMillis =
                    requireNonNullElse(server.since(earlier.server, "jvm_compilation_time_ms_total"), 0.0);
            return serverMillis < 0.1 * ROUND.toMillis() && ownMillis - earlier.ownMillis < 0.2 * ROUND.toMillis();
        }
    }

    private WarmUp() {}

    /** The time that a warm-up usually takes: each kind of traffic gives the compilers another round of work. */
    static Duration expectedTime(List<RunSpec> runs) {
        int rounds = FEWEST_ROUNDS + 1 + WarmUpRuns.of(runs, false).size();
        return Collections.min(List.of(runs.get(0).settings().time(Setting.WARM_UP), ROUND.multipliedBy(rounds)));
    }

    /** Warms every transport and way of publishing that the runs use. Fails if no client gets through at all. */
    static void perform(List<RunSpec> runs, Server server, Generator generator) {
        Duration total = runs.get(0).settings().time(Setting.WARM_UP);
        if (total.toMillis() < 100) {
            return;
        }
        long rounds = Math.max(1, total.dividedBy(ROUND));
        Duration length = total.dividedBy(rounds);
        List<RunSpec> warmUps = WarmUpRuns.of(runs, server.target().isEncrypted());
        ExecutorService drivers = Executors.newCachedThreadPool();
        try {
            Compiling before = Compiling.now(server, generator);
            for (int round = 1; round <= rounds; round++) {
                boolean rehearses = round > 1 && runs.get(0).isSearch();
                List<CompletableFuture<RunResult>> traffic = (rehearses ? runs : warmUps)
                        .stream()
                                .map(run -> generator.unmeasured(briefly(run, length), server))
                                .map(run -> CompletableFuture.supplyAsync(() -> PlainDriver.drive(run), drivers))
                                .toList();
                List<RunResult> results =
                        traffic.stream().map(CompletableFuture::join).toList();
                if (results.stream().allMatch(result -> result.error() != null)) {
                    if (rehearses) {
                        return; // The load was too much, which the measured run will record.
                    }
                    throw new LabException("the warm-up against " + server.url() + " failed: "
                            + results.get(0).error());
                }
                Compiling after = Compiling.now(server, generator);
                if (round >= FEWEST_ROUNDS && after.hasSettledSince(before)) {
                    return;
                }
                before = after;
            }
        } finally {
            drivers.shutdown();
        }
    }

    private static RunSpec briefly(RunSpec run, Duration length) {
        RunSpec shorter = run.leadIn().isZero() ? run : run.with(Setting.LEAD_IN, length.toMillis() / 5 + "ms");
        return shorter.with(Setting.DURATION, length.toMillis() + "ms")
                .with(Setting.IDLE, "0s")
                .with(Setting.DRAIN, "200ms")
                .with(Setting.AFTER, "0s")
                .with(Setting.GC_EVERY, "0s");
    }
}
