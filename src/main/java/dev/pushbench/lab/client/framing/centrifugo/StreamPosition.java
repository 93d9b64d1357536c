package dev.pushbench.lab.client.framing.centrifugo;

import dev.pushbench.lab.client.framing.FrameListener;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The last publication that a subscriber got from its channel, over all its connections. */
final class StreamPosition {

    /** Null while the server has offered no recovery. */
    private @Nullable String epoch;

    private long offset;
    private boolean serverSide;

    /** Whether the server subscribed the client by itself, so that recovery is asked for on connecting. */
    boolean isServerSide() {
        return serverSide;
    }

    /** The fields with which a subscription asks for all that came later; none if there is nothing to recover from. */
    void addTo(ObjectNode request) {
        if (epoch != null) {
            request.put("recover", true).put("offset", offset).put("epoch", epoch);
        }
    }

    /** How many publications the server skips by starting there; negative if its history has begun anew. */
    long missedBefore(Reply.Subscription start) {
        return start.epoch().equals(epoch) && start.offset() >= offset
                ? start.offset() - offset
                : FrameListener.UNCOUNTED;
    }

    void startAt(Reply.Subscription start, boolean serverSide) {
        this.serverSide = serverSide;
        epoch = start.recoverable() ? start.epoch() : null;
        offset = start.offset();
    }

    void pass(Reply.Publication publication) {
        if (epoch != null && publication.offset() > 0) {
            offset = publication.offset();
            epoch = publication.epoch().isEmpty() ? epoch : publication.epoch();
        }
    }
}
