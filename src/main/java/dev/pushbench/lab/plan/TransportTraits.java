package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.rtc.Reliability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** What planning and reporting need to know of a transport, without making its clients. */
@API(status = INTERNAL)
public interface TransportTraits {
    enum Capability {
        /** Its clients can send on the connection on which they receive. */
        SOCKET,
        /** It carries what has no transport of its own, such as a backend's publishes. Only one transport has this. */
        DEFAULT_SOCKET,
        /** Each batch of messages takes a request, so there is no lasting stream that could break. */
        POLLING,
        /** A message waits for the next turn of {@code poll-interval}. */
        POLL_INTERVAL,
        /** It runs with and without TLS. */
        TLS,
        HTTP2,
        COMPRESSION,
        /** The lab can delay, slow and cut its bytes. */
        SHAPING,
        /** It can join two clients directly. */
        PEER_TO_PEER,
        /** It may reorder or lose messages, if {@code channel} allows that. */
        UNRELIABLE,
        /** Any target file can describe it, and not only pushbench's own protocol. */
        TARGET_FILES,
        /** A server can echo on it, as on the default socket. */
        OWN_ECHO,
        /** Its server listens for QUIC, and need have no TCP port. */
        QUIC,
        /** Few servers have it, and pushbench's only when told to. A check says nothing of it where it is missing. */
        OPTIONAL
    }

    /** As plans, target files and results spell it. */
    String name();

    Set<Capability> capabilities();

    default boolean can(Capability capability) {
        return capabilities().contains(capability);
    }

    /** Other names that a plan may use. */
    default List<String> aliases() {
        return List.of();
    }

    /** Throws if no server could take the run on this transport. */
    default void check(RunSpec spec) {}

    /** What it promises of order and completeness in a run with that {@code channel}. The rest is counted, and no fault. */
    default Reliability promise(Reliability channel) {
        return can(Capability.UNRELIABLE) ? channel : Reliability.RELIABLE;
    }

    /** Whether pushbench's server has it with that engine, given that its protocol has a route for it. */
    default boolean runsOn(String engine) {
        return true;
    }

    /** The JVM flags without which pushbench's server does not offer it. */
    default List<String> serverFlags() {
        return List.of();
    }

    /** What this machine lacks for it. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }

    /** Its congestion control in such a run; empty if that is TCP's. */
    default Optional<String> congestionControl(RunSpec spec) {
        return Optional.empty();
    }

    /** The heap that each delivery holds until the run ends. */
    default int residueBytes() {
        return 0;
    }

    /** The messages a second that a warm-up broadcasts, which is less where each costs much. */
    default int warmUpRate() {
        return 1000;
    }

    /** When to choose it if the figures tie. Completes "Take it ...". */
    default Optional<String> advice() {
        return Optional.empty();
    }
}
