package dev.pushbench.lab.run;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Snapshot;
import dev.pushbench.lab.shard.Interim;
import dev.pushbench.lab.shard.Progress;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Reads a run for those who watch it. It asks nothing of the server or the clients' threads, and changes no figure. */
final class Snapshots {
    private final RunSpec spec;
    private final String id;
    private final ShardGroup shards;
    private final Timeline timeline;
    private volatile Phase phase = Phase.CONNECT;
    private Timeline.Reading lastReading;
    private @Nullable Histogram lastLatency;

    Snapshots(RunSpec spec, ShardGroup shards, Timeline timeline) {
        this.spec = spec;
        this.id = spec.id();
        this.shards = shards;
        this.timeline = timeline;
        this.lastReading = timeline.latest();
    }

    void enter(Phase phase) {
        this.phase = phase;
    }

    synchronized Snapshot next() {
        Timeline.Reading now = timeline.latest();
        Progress progress = shards.progress();
        Interim interim = shards.interim();
        Histogram latency = interim.latency().micros();
        LatencyLog.Stretch soFar = LatencyLog.Stretch.of(latency);
        return new Snapshot(
                id,
                spec.scenarioName(),
                spec.target(),
                spec.transportName(),
                phase.label(),
                timeline.secondsAt(now),
                interim.clients(),
                progress.received(),
                sinceLast(now, latency),
                soFar == null ? null : soFar.p99(),
                interim.faults(),
                progress.connectFailures().count(),
                progress.publishFailures().count(),
                Math.max(0, progress.breaks().stillAway()),
                interim.groups().stream().map(this::group).toList());
    }

    private Snapshot.Group group(Interim.Group group) {
        LatencyLog.Stretch soFar = LatencyLog.Stretch.of(group.latency().micros());
        return new Snapshot.Group(
                GroupResults.name(spec, group.part(), group.transport()),
                soFar == null ? null : soFar.p50(),
                soFar == null ? null : soFar.p99(),
                group.faults());
    }

    private Snapshot.Recent sinceLast(Timeline.Reading now, Histogram latency) {
        Timeline.Span step = new Timeline.Span(lastReading, now);
        Histogram fresh = latency.copy();
        if (lastLatency != null) {
            fresh.subtract(lastLatency);
        }
        lastReading = now;
        lastLatency = latency;
        LatencyLog.Stretch stretch = LatencyLog.Stretch.of(fresh);
        boolean timePassed = step.seconds() > 0;
        return new Snapshot.Recent(
                timePassed ? step.perSecond(Timeline.Reading::received) : 0,
                stretch == null ? null : stretch.p50(),
                stretch == null ? null : stretch.p99(),
                timePassed ? step.serverCpuCores() : null,
                step.residentBytesAtEnd());
    }
}
