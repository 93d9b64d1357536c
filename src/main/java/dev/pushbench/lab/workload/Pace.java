package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Schedule;
import java.time.Duration;
import org.apiguardian.api.API;

/**
 * When a publisher's messages are due.
 *
 * @param phase how far into the first interval it starts, from 0 to 1
 */
@API(status = INTERNAL)
public record Pace(double perSecond, double phase) {
    /** One message, due as its publisher arrives. Nobody else knows when that is, so only the publisher may hear it. */
    public static final Pace ON_ARRIVAL = new Pace(0, 0);

    public Schedule schedule(Duration load) {
        return equals(ON_ARRIVAL) ? Schedule.once() : Schedule.steady(perSecond, phase, load);
    }
}
