package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Hardships;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Scenario;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.target.Server;
import java.time.Duration;
import java.util.Optional;

/** Carries out a run's phases. Each call blocks until its phase is over. */
final class Conductor {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(40);
    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration PROBE_EVERY = Duration.ofMillis(500);
    private static final Duration DRAIN_CHECK = Duration.ofMillis(20);
    private static final int FULL_REPLY_BYTES = 1 << 20;

    /** The drain takes this much silence to mean that nothing more will come. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    private final Stage stage;
    private final Settings settings;
    private final Cast cast;
    private final Server server;
    private final Timeline timeline;
    private final ServerWatch watch;
    private final LoopLag loopLag;
    private final boolean measured;

    Conductor(
            Stage stage,
            Cast cast,
            Server server,
            Timeline timeline,
            ServerWatch watch,
            LoopLag loopLag,
            boolean measured) {
        this.stage = stage;
        this.settings = stage.spec.settings();
        this.cast = cast;
        this.server = server;
        this.timeline = timeline;
        this.watch = watch;
        this.loopLag = loopLag;
        this.measured = measured;
    }

    /** What must be done before a phase's clock starts. */
    void prepare(Phase phase) {
        if (measured && phase == Phase.IDLE) {
            // Collected now, the new clients' objects cause no long pause under load.
            OwnProcess.collectGarbage();
            watch.beforeIdle();
        }
    }

    void perform(Phase phase) {
        switch (phase) {
            case CONNECT -> timed(phase, () -> watch.whileConnecting(this::awaitConnections));
            case WARM_UP -> timed(phase, this::probe);
            case IDLE -> timed(phase, () -> Waits.pause(settings.time(Setting.IDLE)));
            case LOAD -> load();
            case DRAIN -> drain();
            case AFTER -> timed(phase, () -> Waits.pause(settings.time(Setting.AFTER)));
        }
    }

    /** What follows a phase once its clock has stopped. */
    void conclude(Phase phase) {
        if (measured) {
            switch (phase) {
                case IDLE -> {
                    stage.channelOverhead.beforeLoad();
                    watch.beforeLoad();
                }
                case LOAD -> watch.afterLoad();
                case DRAIN -> {
                    watch.afterDrain();
                    stage.channelOverhead.afterDrain();
                }
                case AFTER -> watch.atEnd();
                default -> {}
            }
        }
    }

    private void timed(Phase phase, Runnable work) {
        Timeline.Reading from = timeline.read();
        work.run();
        timeline.record(phase, from);
    }

    private void awaitConnections() {
        int members = cast.everyone().size();
        Waits.until(
                () -> stage.connected.sum() == members || stage.connectFailures.count() > 0,
                stage.spec.arrivalTime().plus(CONNECT_PATIENCE));
        if (stage.connected.sum() < members) {
            throw new LabException("a client could not connect: "
                    + stage.connectFailures.firstCause().orElse("it timed out"));
        }
    }

    private void probe() {
        long deadline = System.nanoTime()
                + PROBE_PATIENCE.plus(pollWait(stage.spec).multipliedBy(2)).toNanos();
        do {
            boolean hopeless = stage.publishFailures.count() >= 3L * cast.topics.size()
                    || (!polls() && stage.disconnects.count() > 0);
            if (System.nanoTime() - deadline > 0 || (hopeless && withoutProbe() > 0)) {
                Optional<String> cause = stage.publishFailures.firstCause().or(stage.disconnects::firstCause);
                throw new LabException(withoutProbe() + " subscribers got no message before the load"
                        + cause.map(text -> ": " + text).orElse(""));
            }
            cast.topics.forEach(Topic::probeIfNeeded);
        } while (!Waits.until(() -> withoutProbe() == 0, PROBE_EVERY));
    }

    private long withoutProbe() {
        return cast.topics.stream().mapToLong(Topic::subscribersWithoutProbe).sum();
    }

    private void load() {
        // Every publisher must have set its timer by the time the first message is due.
        boolean arrivals = stage.spec.scenario() == Scenario.CONNECTIONS;
        long start = System.nanoTime()
                + (arrivals ? 0 : 20_000_000 + 20_000L * cast.everyone().size());
        long end = start + stage.spec.loadTime().toNanos();
        Timeline.Reading from = timeline.read();
        stage.loadStart.complete(start);
        loopLag.start(start);
        long gcNanos = settings.time(Setting.GC_EVERY).toNanos();
        long nextGc = start + gcNanos;
        for (long now = System.nanoTime(); end - now > 0 && server.exit() == null; now = System.nanoTime()) {
            if (gcNanos > 0 && now - nextGc >= 0) {
                server.actuator().collectGarbage().ifPresent(watch.vitals::collected);
                nextGc += gcNanos;
            }
            long wake = Math.min(end - now, 1_000_000_000);
            Waits.until(now + (gcNanos > 0 ? Math.min(wake, nextGc - now) : wake));
        }
        timeline.record(
                Phase.LOAD,
                new Timeline.Reading(start, from.received(), from.traffic(), from.server(), from.ownCpuNanos()));
    }

    /** Goes on while messages keep coming, and waits at least as long as the slowest one took. */
    private void drain() {
        Timeline.Reading from = timeline.span(Phase.LOAD).orElseThrow().to();
        long all = cast.topics.stream().mapToLong(Topic::scheduledDeliveries).sum();
        long deadline = from.nanoTime()
                + settings.time(Setting.DRAIN).plus(pollWait(stage.spec)).toNanos();
        boolean progress = true;
        for (long seen = stage.received.sum(); seen < all && progress; seen = stage.received.sum()) {
            Waits.pause(DRAIN_CHECK);
            long left = deadline - System.nanoTime();
            long silence =
                    SILENCE.plus(pollWait(stage.spec)).plus(longestTransfer()).toNanos()
                            + stage.latency.total().getMaxValue() * 1000;
            long before = seen;
            long retries = stage.recoveries.retries.count();
            progress = left > 0
                    && (Waits.until(() -> stage.received.sum() > before, Duration.ofNanos(Math.min(left, silence)))
                            || stage.recoveries.retries.count() > retries
                            || awaitsReconnects());
        }
        if (Hardships.cuts(stage.spec) && !polls()) {
            // A client that was cut at the last moment may lack nothing, and must still come back.
            Waits.until(() -> !awaitsReconnects(), Duration.ofNanos(deadline - System.nanoTime()));
        }
        stage.drained = true;
        timeline.record(Phase.DRAIN, from);
    }

    /** Under a bandwidth cap, the time for which one message or a poll's reply can be on its way. */
    private Duration longestTransfer() {
        Double cap = Network.distance(settings).bitsPerSecond();
        long bytes = stage.spec.largestMessage() + (polls() ? FULL_REPLY_BYTES : 0);
        return cap == null ? Duration.ZERO : Duration.ofMillis((long) (bytes * 8000 / cap));
    }

    private boolean awaitsReconnects() {
        return settings.flag(Setting.RECONNECT) && stage.recoveries.stillAway() > 0 && server.exit() == null;
    }

    private boolean polls() {
        return stage.spec.transport().isPoll();
    }

    /** The longest that a message waits for a poll. */
    static Duration pollWait(RunSpec spec) {
        return spec.transport() == Transport.POLL ? spec.settings().time(Setting.POLL_INTERVAL) : Duration.ZERO;
    }
}
