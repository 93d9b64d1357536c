package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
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
    }

    Group only(Predicate<Participant> wanted) {
        return new Group(
                name, role, arrivals, participants.stream().filter(wanted).toList(), part);
    }
}
