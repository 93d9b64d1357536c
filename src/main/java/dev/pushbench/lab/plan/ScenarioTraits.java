package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** What planning and reporting need to know of a scenario, without building its topology. */
@API(status = INTERNAL)
public interface ScenarioTraits {
    /** What carries the clients' messages. A scenario that is not on topics, and has a default transport, runs on that only. */
    enum Carrier {
        TOPICS,
        ECHO_ROUTE,
        /** The server sends messages of its own, and nobody publishes. */
        FEED,
        /** Each message is a request, whose reply is streamed. */
        REPLIES,
        /** The service only introduces the clients. */
        PEERS
    }

    /**
     * How large a run is, so that one too large for the machine is refused before it is built.
     *
     * @param audience how many subscribers each message reaches; the mean, where that differs
     * @param heard how many publishers each client hears
     * @param sockets the most that the clients hold at once
     */
    record Scale(long publishers, long audience, long heard, long sockets) {}

    /** As plans and results spell it. */
    String name();

    Map<Setting, String> defaults();

    Scale scale(RunSpec spec);

    /** Settings that mean nothing to the scenarios that do not list them. */
    default Set<Setting> ownSettings() {
        return Set.of();
    }

    /** Common settings that mean nothing to this scenario. */
    default Set<Setting> unusedSettings() {
        return Set.of();
    }

    default Carrier carrier() {
        return Carrier.TOPICS;
    }

    /** Whether nobody is connected before the load, which then lasts as much longer as they take to arrive. */
    default boolean arrivesUnderLoad() {
        return false;
    }

    /** Only then can clients be slowed, stalled or cut. */
    default boolean clientsOnlyListen(RunSpec spec) {
        return false;
    }

    /** How many copies of a message a publisher sends at once on the run's transport; 0 if it uses another. */
    default int copiesSent(RunSpec spec) {
        return 1;
    }

    /** The power of the clients that the work grows with. */
    default int growth() {
        return 1;
    }

    /** Settings for a small, frequent run that takes the same code paths. They may name a simpler scenario. */
    default Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.CLIENTS, "10", Setting.RATE, "100");
    }

    /** Completes "For ...", given such as "100 clients", where the name alone would read badly. */
    default Optional<String> describe(String clients) {
        return Optional.empty();
    }
}
