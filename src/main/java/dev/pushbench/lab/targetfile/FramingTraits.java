package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apiguardian.api.API;

/** What reading a target file needs to know of a framing, which is a way to carry messages inside a transport's frames. */
@API(status = INTERNAL)
public interface FramingTraits {
    String name();

    /** Whether its frames are bytes, which only the transport itself can carry. */
    default boolean isBinary() {
        return false;
    }

    /** A binary frame in words, for a transcript; empty if the socket's subprotocol is not this framing's. */
    default Optional<String> describe(String subprotocol, byte[] frame, UnaryOperator<String> hideSecrets) {
        return Optional.empty();
    }
}
