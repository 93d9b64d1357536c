package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.FramingTraits;
import dev.pushbench.lab.targetfile.Protocol;
import java.util.Optional;
import org.apiguardian.api.API;

/** The registration of a layer over any transport that carries frames. */
@API(status = INTERNAL)
public interface Framing extends FramingTraits {

    /** Makes the codec of each connection of one client, and holds what must outlast a reconnect. */
    interface Codecs {
        FrameCodec newCodec(FramingContext context);

        /** Whether a session on a socket opens by {@link Framing#newPolling polling}, and then moves to the socket. */
        default boolean upgrades() {
            return false;
        }
    }

    Codecs forClient(FramingClient client);

    /** The path and query that a new connection asks for, given the route's. */
    default String path(String pathAndQuery) {
        return pathAndQuery;
    }

    /** Whether its codec subscribes to {@link FramingClient#moreTopics} too, and nothing else that it sends names the topic. */
    default boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        return false;
    }

    /** For one session; empty if the framing needs a socket. */
    default Optional<Polling> newPolling() {
        return Optional.empty();
    }

    /** What the target file may have got wrong, if a server refuses the socket with that status. */
    default Optional<String> hint(int status, Protocol.Socket socket) {
        return Optional.empty();
    }
}
