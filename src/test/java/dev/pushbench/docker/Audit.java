package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.junit.Load;
import dev.pushbench.junit.Target;
import dev.pushbench.junit.Traffic;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Broadcast and chat on all four transports at once, with a fault in the middle, as the lab's ledgers saw them. */
record Audit(List<RunResult> runs) {
    /** The fault starts with the load. However long it takes, nothing counts as lost before it is over. */
    static Audit during(URI url, Duration load, Load.Action fault) {
        UnaryOperator<Traffic> terms = traffic -> traffic.lasting(load)
                .set("retry-publishes", "true")
                .set("reconnect-delay", "100ms")
                .set("poll-interval", "200ms")
                .set("drain", "3m");
        return new Audit(Load.on(Target.at(url))
                .with(terms.apply(Traffic.broadcast().clients(8).perSecond(40)))
                .with(terms.apply(Traffic.chat().clients(6).perSecond(4)))
                .at(Duration.ZERO, fault)
                .run()
                .runs());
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
