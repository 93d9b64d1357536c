package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.util.Optional;

/** Carries out a run's phases. Each call blocks until its phase is over. */
final class PhaseController {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(40);
    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration PROBE_EVERY = Duration.ofMillis(500);
    /** Where nobody may publish a probe, subscriptions get this long to take effect. */
    private static final Duration SUBSCRIBING = Duration.ofSeconds(1);

    /** How long before the first message the load's counters are read. */
    private static final long READING_LEAD_NANOS = 3_000_000;

    private final Timing timing;
    private final TopologySummary topology;
    private final ShardGroup shards;
    private final Server server;
    private final Timeline timeline;
    private final ServerWatch watch;
    private final boolean measured;

    PhaseController(
            Timing timing,
            TopologySummary topology,
            ShardGroup shards,
            Server server,
            Timeline timeline,
            ServerWatch watch,
            boolean measured) {
        this.timing = timing;
        this.topology = topology;
        this.shards = shards;
        this.server = server;
        this.timeline = timeline;
        this.watch = watch;
        this.measured = measured;
    }

    /** What must be done before a phase's clock starts. */
    void prepare(Phase phase) {
        if (measured && phase == Phase.IDLE) {
            // Collected now, the new clients' objects cause no long pause under load.
            shards.collectGarbage();
            watch.beforeIdle();
        }
        if (phase == Phase.LOAD) {
            shards.beforeLoad();
        }
    }

    void perform(Phase phase) {
        switch (phase) {
            case CONNECT -> timed(phase, () -> watch.whileConnecting(this::awaitConnections));
            case WARM_UP -> timed(phase, this::probe);
            case IDLE -> timed(phase, () -> Waits.pause(timing.idle()));
            case LOAD -> load();
            case DRAIN ->
                new Drain(timing, shards, server, timeline, this::readCost)
                        .perform(topology.has(Route.Replies.class) || topology.turnsOver() ? 0 : topology.deliveries());
            case AFTER -> timed(phase, () -> Waits.pause(timing.after()));
        }
    }

    /** What follows a phase once its clock has stopped. */
    void conclude(Phase phase) {
        if (measured) {
            switch (phase) {
                case IDLE -> {
                    shards.tell(ShardStep.READ_OVERHEAD_BEFORE_LOAD);
                    watch.beforeLoad();
                }
                case LOAD -> watch.afterLoad();
                case AFTER -> watch.atEnd();
                default -> {}
            }
        }
    }

    private void readCost() {
        if (measured) {
            watch.afterDrain();
            shards.tell(ShardStep.READ_OVERHEAD_AFTER_DRAIN);
        }
    }

    private void timed(Phase phase, Runnable work) {
        Timeline.Reading from = timeline.read();
        work.run();
        timeline.record(phase, from);
    }

    private void awaitConnections() {
        shards.letUsersIn();
        long members = topology.presentAtStart();
        Waits.until(
                () -> {
                    Progress progress = shards.progress();
                    return progress.connected() == members
                            || progress.connectFailures().count() > 0;
                },
                timing.arrival().plus(CONNECT_PATIENCE));
        Progress progress = shards.progress();
        if (progress.connected() < members) {
            throw new LabException("a client could not connect: "
                    + progress.connectFailures().cause().orElse("it timed out"));
        }
    }

    private void probe() {
        if (topology.has(Route.Feed.class)) {
            Waits.pause(SUBSCRIBING.plus(timing.pollWait()));
            return;
        }
        // Probes that came faster than a narrow path carries them would still be queued there when the load starts.
        Duration every = PROBE_EVERY.plus(timing.probeTransfer());
        long deadline = System.nanoTime()
                + PROBE_PATIENCE
                        .plus(timing.pollWait().multipliedBy(2))
                        .plus(timing.probeTransfer())
                        .toNanos();
        do {
            Progress progress = shards.progress();
            boolean hopeless = progress.publishFailures().count() >= 3L * topology.topics()
                    || (!timing.polls() && progress.disconnects().count() > 0);
            if (System.nanoTime() - deadline > 0 || (hopeless && shards.awaitingProbe() > 0)) {
                Optional<String> cause = progress.publishFailures()
                        .cause()
                        .or(progress.disconnects()::cause)
                        .or(() -> Optional.ofNullable(progress.breaks().hint()));
                throw new LabException(shards.awaitingProbe() + " subscribers got no message before the load"
                        + cause.map(text -> ": " + text).orElse(""));
            }
            shards.probeWhereNeeded();
        } while (!Waits.until(() -> shards.awaitingProbe() == 0, every));
    }

    private void load() {
        // Every publisher must have set its timer by the time the first message is due.
        long leadIn = shards.reachTime().toNanos()
                + (topology.startsEmpty() ? 0 : 20_000_000 + 20_000L * topology.mostPublishersInASlice());
        Timeline.Reading early = timeline.read();
        long start = System.nanoTime() + leadIn;
        long end = start + topology.load().toNanos();
        shards.startLoad(start);
        Timeline.Reading from = leadIn == 0 ? early : readBefore(start, early);
        // Short polls are level once each client has polled under load, and whole intervals hold as many polls as any.
        long interval = timing.pollWait().toNanos();
        long steadyFrom = interval == 0 ? end : end - Math.max(0, (end - start) / interval - 1) * interval;
        long gcNanos = timing.gcEvery().toNanos();
        long nextGc = gcNanos > 0 ? start + gcNanos : end;
        for (long now = System.nanoTime(); end - now > 0 && server.exit() == null; now = System.nanoTime()) {
            shards.requireWhole();
            if (now - steadyFrom >= 0) {
                timeline.markSteady();
                steadyFrom = end;
            }
            if (now - nextGc >= 0) {
                server.actuator().collectGarbage().ifPresent(watch.vitals::collected);
                nextGc += gcNanos;
            }
            Waits.until(now + Math.min(Math.min(end - now, 1_000_000_000), Math.min(steadyFrom - now, nextGc - now)));
        }
        timeline.record(
                Phase.LOAD,
                new Timeline.Reading(start, from.received(), from.traffic(), from.server(), from.ownCpuNanos()));
    }

    /** Leaves the lead-in out. A reading that comes too late would miss messages, so then the early counts stand. */
    private Timeline.Reading readBefore(long startNanos, Timeline.Reading early) {
        if (measured) {
            watch.inLeadIn(startNanos);
        }
        Waits.until(startNanos - READING_LEAD_NANOS);
        Timeline.Reading last = timeline.read();
        Timeline.Reading counts = startNanos - System.nanoTime() > 0 ? last : early;
        return new Timeline.Reading(startNanos, counts.received(), counts.traffic(), last.server(), last.ownCpuNanos());
    }
}
