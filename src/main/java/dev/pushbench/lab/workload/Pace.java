package dev.pushbench.lab.workload;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Schedule;
import java.time.Duration;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * When a publisher's messages are due.
 *
 * @param phase how far into the first interval it starts, from 0 to 1
 * @param burst how many fall due at once
 * @param poissonSeed null if they come at regular intervals
 * @param from the time into the load before which it is silent
 * @param until null if it goes on to the end
 */
@API(status = INTERNAL)
public record Pace(
        double perSecond,
        double phase,
        int burst,
        @Nullable Long poissonSeed,
        Duration from,
        @Nullable Duration until) {
    /** One message, due as its publisher arrives. Nobody else knows when that is, so only the publisher may hear it. */
    public static final Pace ON_ARRIVAL = new Pace(0, 0);

    /** Steady, and throughout the load. */
    public Pace(double perSecond, double phase) {
        this(perSecond, phase, 1, null, Duration.ZERO, null);
    }

    /** The same beat, but only between two times. */
    Pace within(Duration start, Duration end) {
        return new Pace(
                perSecond, phase, burst, poissonSeed == null ? null : poissonSeed + start.toNanos(), start, end);
    }

    public Schedule schedule(Duration load) {
        return poissonSeed == null
                ? regular(load)
                : Schedule.poisson(count(load), from, requireNonNullElse(until, load), poissonSeed);
    }

    int count(Duration load) {
        return regular(load).count();
    }

    private Schedule regular(Duration load) {
        return equals(ON_ARRIVAL)
                ? Schedule.once()
                : Schedule.bursts(perSecond, burst, phase, from, requireNonNullElse(until, load));
    }
}
