package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import java.util.List;
import org.apiguardian.api.API;

/**
 * Participants that do the same, such as "subscribers".
 *
 * @param part the index of the mix's group that they belong to, or else 0
 */
@API(status = INTERNAL)
public record Group(String name, Role role, Arrivals arrivals, List<Participant> participants, int part) {
    public enum Role {
        /** One of those that the plan counts. */
        CLIENT,
        /** Serves or hears the clients, as a device does. */
        COUNTERPART,
        /** Stands next to the server and has a thread of its own, so that the clients' reads do not hold it up. */
        BACKEND
    }

    /**
     * How a driver lets them in: in waves if there are any, and else evenly over the span.
     *
     * @param span from the first arrival to the last
     */
    public record Arrivals(List<Integer> waves, Duration span) {
        public static final Arrivals AT_ONCE = new Arrivals(List.of(), Duration.ZERO);

        /** When the one at that place comes, of so many in a slice. The slices together keep the waves exact. */
        public Duration of(int place, int size, Slice slice) {
            if (waves.size() < 2) {
                return waves.isEmpty() ? span.multipliedBy(place).dividedBy(size) : Duration.ZERO;
            }
            long before = (long) place * slice.count() + slice.index();
            int wave = 0;
            while (wave < waves.size() - 1 && (before -= waves.get(wave)) >= 0) {
                wave++;
            }
            return span.multipliedBy(wave).dividedBy(waves.size() - 1);
        }
    }
}
