package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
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
    /** How long before the first message the load's counters are read. */
    private static final long READING_LEAD_NANOS = 3_000_000;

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
            case DRAIN -> new Drain(stage, cast, server, timeline, this::readCost).perform();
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
                case AFTER -> watch.atEnd();
                default -> {}
            }
        }
    }

    private void readCost() {
        if (measured) {
            watch.afterDrain();
            stage.channelOverhead.afterDrain();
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
                Optional<String> cause = stage.publishFailures
                        .firstCause()
                        .or(stage.disconnects::firstCause)
                        .or(stage.recoveries::hint);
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
        long publishers = cast.topics.stream().mapToLong(Topic::publisherCount).sum();
        long leadIn = stage.spec.scenario() == Scenario.CONNECTIONS ? 0 : 20_000_000 + 20_000 * publishers;
        Timeline.Reading early = timeline.read();
        long start = System.nanoTime() + leadIn;
        long end = start + stage.spec.loadTime().toNanos();
        loopLag.start();
        stage.loadStart.complete(start);
        Timeline.Reading from = leadIn == 0 ? early : readBefore(start, early);
        // Short polls are level once each client has polled under load, and whole intervals hold as many polls as any.
        long interval = pollWait(stage.spec).toNanos();
        long steadyFrom = interval == 0 ? end : end - Math.max(0, (end - start) / interval - 1) * interval;
        long gcNanos = settings.time(Setting.GC_EVERY).toNanos();
        long nextGc = gcNanos > 0 ? start + gcNanos : end;
        for (long now = System.nanoTime(); end - now > 0 && server.exit() == null; now = System.nanoTime()) {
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

    private boolean polls() {
        return stage.spec.transport().isPoll();
    }

    /** The longest that a message waits for a poll. */
    static Duration pollWait(RunSpec spec) {
        return spec.transport() == Transport.POLL ? spec.settings().time(Setting.POLL_INTERVAL) : Duration.ZERO;
    }
}
