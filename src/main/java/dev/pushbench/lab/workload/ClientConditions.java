package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.result.Distance;
import java.time.Duration;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What a participant is put through. Times count from the start of the load, and all faults end with it.
 *
 * @param misbehaviour null if its figures count among those of the healthy clients
 */
@API(status = INTERNAL)
public record ClientConditions(Distance distance, @Nullable Misbehaviour misbehaviour, List<Fault> faults) {
    public static final ClientConditions NONE = new ClientConditions(Distance.NONE, null, List.of());

    public boolean holdsBackReading() {
        return faults.stream().anyMatch(fault -> !(fault instanceof Cut));
    }

    public sealed interface Fault {}

    /** Its connections are cut, and again at each interval if there is one. */
    public record Cut(Duration at, @Nullable Duration every) implements Fault {}

    public record SlowReading(double bitsPerSecond) implements Fault {}

    /** It reads nothing at first. */
    public record Stall(Duration length) implements Fault {}
}
