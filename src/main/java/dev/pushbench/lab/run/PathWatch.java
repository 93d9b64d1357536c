package dev.pushbench.lab.run;

import dev.pushbench.lab.netns.PacketPath;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.MeasuredPath;
import dev.pushbench.lab.shard.Times;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/** Reads a run's packet path, and puts the relay's lateness down to the generator. A run with no such path is left as it is. */
final class PathWatch {
    /** A message may cross the path on its way to the server and again from it. */
    private static final int CROSSINGS = 2;

    private @Nullable PacketPath path;
    private @Nullable MeasuredPath connecting;
    private @Nullable MeasuredPath underLoad;

    void watch(PacketPath path) {
        this.path = path;
    }

    void before(Phase phase) {
        if (path != null && phase == Phase.LOAD) {
            path.take();
        }
    }

    void after(Phase phase) {
        if (path != null && phase == Phase.CONNECT) {
            connecting = path.take();
        } else if (path != null && phase == Phase.DRAIN) {
            underLoad = path.take();
        }
    }

    /** Clients leave by a path that loses nothing, or the next run's server would still hold some of them. */
    void end() {
        if (path != null) {
            path.close();
        }
    }

    @Nullable
    MeasuredPath measured(RunSpec spec) {
        MeasuredPath measured = underLoad;
        return measured == null
                ? null
                : measured.withCongestionControl(spec.perTransport().stream()
                        .map(one -> one.transportTraits().congestionControl(one).orElse(measured.congestionControl()))
                        .distinct()
                        .collect(Collectors.joining(", ")));
    }

    /** Why the run was not on the path that was asked for. */
    Optional<String> fault(long deliveries) {
        if (underLoad != null && underLoad.overruns() > 0) {
            return Optional.of(String.format(
                    Locale.ROOT,
                    "the lab had no room for %,d packets, beyond those that it was to drop; give it more cores, or less traffic",
                    underLoad.overruns()));
        }
        return underLoad != null && underLoad.packets() == 0 && deliveries > 0
                ? Optional.of(
                        "the messages did not take the lossy path, since this transport ignores its client's source address")
                : Optional.empty();
    }

    Times netLatency(Times net) {
        return less(net, underLoad);
    }

    Times netConnect(Times net) {
        return less(net, connecting == null ? underLoad : connecting);
    }

    private static Times less(Times net, @Nullable MeasuredPath path) {
        Latency lateness = path == null ? null : path.latenessMs();
        return lateness == null ? net : Times.of(less(net.micros(), lateness.decode()), net.missing());
    }

    /** Nobody knows which message a packet carried, so the slowest messages are taken to have met the latest packets. */
    static Histogram less(Histogram micros, Histogram lateness) {
        Histogram rest = new Histogram(micros.getNumberOfSignificantValueDigits());
        for (HistogramIterationValue step : micros.recordedValues()) {
            long own = CROSSINGS * lateness.getValueAtPercentile(step.getPercentile());
            rest.recordValueWithCount(Math.max(0, step.getValueIteratedTo() - own), step.getCountAtValueIteratedTo());
        }
        return rest;
    }
}
