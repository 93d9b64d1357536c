package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.util.Locale;
import java.util.Optional;
import org.apiguardian.api.API;

/** How large a run can be with and without workers, and which runs they can share. */
@API(status = INTERNAL)
public final class WorkerRules {
    /** Clients are dealt in blocks: few enough that rooms stay whole, and enough that each worker has rooms of every size. */
    public static final int BLOCKS_EACH = 16;

    /** The controller holds a record for each publisher in a room that is spread over workers. */
    private static final int MOST_IN_SPREAD_ROOMS = 100_000;

    /** With more publishers than this, a stamp has less room for their sequence numbers. */
    private static final int USUAL_PUBLISHERS = 250_000;

    private static final long MOST_MESSAGES_AMONG_MANY = 2_000_000;
    private static final long MOST_PUBLISHERS = 16_000_000;

    private WorkerRules() {}

    public static void requireSplittable(RunSpec spec) {
        ScenarioTraits.Carrier carrier = spec.scenarioTraits().carrier();
        if (carrier == ScenarioTraits.Carrier.FEED || carrier == ScenarioTraits.Carrier.PEERS) {
            throw new LabException("the scenario " + spec.scenarioName() + " cannot be split among workers, since "
                    + (carrier == ScenarioTraits.Carrier.FEED
                            ? "its listeners are compared with each other"
                            : "its peers are introduced to each other within one process")
                    + "; leave out workers");
        }
    }

    static void check(RunSpec spec) {
        if (spec.settings().has(Setting.WORKERS)) {
            requireSplittable(spec);
        }
        int workers = Workers.countIn(spec.settings());
        int clients = spec.isSearch() ? spec.searchLimit() : spec.clients();
        if (clients > (long) workers * Setting.MOST_CLIENTS) {
            throw new LabException(String.format(
                    Locale.ROOT,
                    "clients: one process takes up to %,d, so %,d need workers, at least %,d of them",
                    Setting.MOST_CLIENTS,
                    clients,
                    (clients + Setting.MOST_CLIENTS - 1) / Setting.MOST_CLIENTS));
        }
    }

    /** What to change before the run can have so many publishers. */
    static Optional<String> excess(RunSpec spec, double publishers) {
        if (inSpreadRooms(spec) > MOST_IN_SPREAD_ROOMS) {
            return Optional.of(
                    spec.title()
                            + " has more than 100,000 clients in rooms that are too large for one worker's blocks; lower room-size or workers");
        }
        if (publishers > MOST_PUBLISHERS) {
            return Optional.of(spec.title() + " would have more than 16 million publishers; lower clients");
        }
        return publishers > USUAL_PUBLISHERS && spec.messagesEach() > MOST_MESSAGES_AMONG_MANY
                ? Optional.of(
                        spec.title()
                                + " has more than 250,000 publishers, so each can send 2 million messages; lower rate or duration")
                : Optional.empty();
    }

    private static long inSpreadRooms(RunSpec spec) {
        long blocks = (long) BLOCKS_EACH * Workers.countIn(spec.settings());
        return spec.groups().stream()
                .map(GroupSpec::spec)
                .filter(group -> !group.scenarioTraits().clientsOnlyListen(group))
                .filter(group -> group.scale().heard() * blocks > group.clients())
                .mapToLong(group -> group.scale().publishers())
                .sum();
    }
}
