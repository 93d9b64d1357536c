package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Stalls;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** What the clients of one run share with its conductor: cues, counters and histograms. Any thread may use it. */
final class Stage {
    final RunSpec spec;
    final Site site;
    final Loops loops;
    final Observer observer;
    final Payloads payloads;

    /** Gives the load's start on the {@link System#nanoTime} clock; fails if the run ends before that. */
    final CompletableFuture<Long> loadStart = new CompletableFuture<>();

    /** Completes when the ledgers are settled, or when the run is given up. */
    final CompletableFuture<Void> audited = new CompletableFuture<>();

    final Traffic traffic = new Traffic();
    final ChannelOverhead channelOverhead = new ChannelOverhead(traffic);
    final LatencyLog latency = new LatencyLog();
    final LatencyLog netLatency = new LatencyLog();
    final LatencyLog answerLatency = new LatencyLog();
    final LatencyLog connectTime = new LatencyLog();
    final LatencyLog lateness = new LatencyLog();
    final LongAdder received = new LongAdder();
    final LongAdder connected = new LongAdder();
    final Mishaps connectFailures = new Mishaps();
    final Mishaps disconnects = new Mishaps();
    final Mishaps publishFailures = new Mishaps();
    final Recoveries recoveries = new Recoveries(() -> this.sealed);

    private final Map<EventLoop, Stalls> stalls = new ConcurrentHashMap<>();

    /** Set when the drain ends: nothing more is sent, and what is missing stays lost. */
    volatile boolean drained;

    /** Set before the audit, after which no ledger or log changes. */
    volatile boolean sealed;

    Stage(RunSpec spec, Site site, Loops loops, Observer observer) {
        this.spec = spec;
        this.site = site;
        this.loops = loops;
        this.observer = observer;
        this.payloads = new Payloads(
                ThreadLocalRandom.current().nextLong(),
                spec.settings().count(Setting.SIZE),
                spec.growBy(),
                (int) spec.largestMessage(),
                spec.sendsJson());
    }

    Stalls stalls(EventLoop loop) {
        return stalls.computeIfAbsent(loop, unused -> new Stalls());
    }

    /** How often one kind of thing went wrong, and the first cause. */
    static final class Mishaps {
        private final AtomicLong count = new AtomicLong();
        private final AtomicReference<String> firstCause = new AtomicReference<>();

        void add(String cause) {
            firstCause.compareAndSet(null, cause);
            count.incrementAndGet();
        }

        long count() {
            return count.get();
        }

        Optional<String> firstCause() {
            return Optional.ofNullable(firstCause.get());
        }
    }
}
