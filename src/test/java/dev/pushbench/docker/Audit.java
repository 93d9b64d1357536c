package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.Phase;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Broadcast and chat on all four transports at once, with a fault in the middle, as the lab's ledgers saw them. */
record Audit(List<RunResult> runs) {
    private static final List<String> SCENARIOS =
            List.of("scenario=broadcast clients=8 rate=40", "scenario=chat clients=6 rate=4");
    private static final String TERMS = "retry-publishes=true reconnect-delay=100ms poll-interval=200ms drain=3m";

    static final List<Transport> TRANSPORTS = List.of(Transport.WS, Transport.SSE, Transport.LONG_POLL, Transport.POLL);

    /** The fault starts with the load. However long it takes, nothing counts as lost before it is over. */
    static Audit during(URI url, Duration load, Executable fault) throws Throwable {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Loops loops = new Loops(1)) {
            List<Run> runs = SCENARIOS.stream()
                    .flatMap(scenario -> TRANSPORTS.stream()
                            .map(transport -> Specs.run(
                                    scenario,
                                    TERMS,
                                    "transports=" + transport.label(),
                                    "duration=" + load.toSeconds() + "s")))
                    .map(spec -> Run.unmeasured(spec, Server.reach(url, null), loops))
                    .toList();
            CompletableFuture<?> members = all(runs.stream().flatMap(Audit::startMembers));
            perform(runs, threads, Phase.CONNECT, Phase.WARM_UP, Phase.IDLE).join();
            CompletableFuture<?> loaded = perform(runs, threads, Phase.LOAD);
            fault.execute();
            loaded.join();
            perform(runs, threads, Phase.DRAIN, Phase.AFTER).join();
            Audit audit = new Audit(runs.stream().map(Run::finish).toList());
            members.join();
            return audit;
        } finally {
            threads.shutdownNow();
        }
    }

    private static Stream<CompletableFuture<?>> startMembers(Run run) {
        return Stream.concat(run.clients().stream(), run.sources().stream())
                .map(member -> member.connect()
                        .thenCompose(next -> member.publish())
                        .thenCompose(next -> member.stay())
                        .thenCompose(next -> member.leave())
                        .exceptionally(reportedByTheRun -> null));
    }

    private static CompletableFuture<?> perform(List<Run> runs, Executor threads, Phase... phases) {
        return all(runs.stream()
                .map(run -> CompletableFuture.runAsync(() -> List.of(phases).forEach(run::perform), threads)));
    }

    private static CompletableFuture<?> all(Stream<CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    Audit assertNothingLost() {
        assertOnlyAnnouncedLoss();
        assertThat(runs)
                .allSatisfy(
                        run -> assertThat(run.delivery().lost()).as(run.id()).isZero());
        return this;
    }

    /** Chat over HTTP repeats each POST until it is acknowledged. The rest publish by WebSocket, and are owed to all once anyone has seen them. */
    Audit assertOnlyAnnouncedLoss() {
        assertThat(runs).hasSize(8).allSatisfy(run -> {
            assertThat(run.error()).as(run.id()).isNull();
            Delivery seen = run.delivery();
            assertThat(seen.received()).as(run.id()).isPositive();
            assertThat(seen)
                    .as("%s %s", run.id(), run.reasons())
                    .isEqualTo(new Delivery(
                            seen.expected(),
                            seen.expected() - seen.announced(),
                            seen.announced(),
                            0,
                            0,
                            0,
                            0,
                            0,
                            seen.announced(),
                            0));
            if (run.scenario().equals("chat") && !run.transport().equals("ws")) {
                assertThat(run.publishes().accepted())
                        .as("%s: accepted publishes", run.id())
                        .isEqualTo(run.publishes().scheduled());
            }
        });
        return this;
    }

    /** Of the one run whose only long-lived connections are subscribers that never publish on them. */
    long brokenEventStreams() {
        return breaks(run -> run.scenario().equals("chat") && run.transport().equals("sse"));
    }

    long breaks(Predicate<RunResult> which) {
        return runs.stream()
                .filter(which)
                .mapToLong(run -> run.recovery().breaks())
                .sum();
    }

    long publishRetries() {
        return runs.stream().mapToLong(run -> run.recovery().publishRetries()).sum();
    }
}
