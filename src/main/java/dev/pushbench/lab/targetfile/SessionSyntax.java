package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A framing that a target file asks for by its name, under a socket and under {@code publish}. */
@API(status = INTERNAL)
public interface SessionSyntax extends FramingTraits {
    /**
     * What the framing adds to a socket's script. The socket's own subprotocol and error come first.
     *
     * @param connect the steps of every client
     * @param subscribe the further steps of a subscriber
     */
    record Session(
            @Nullable String subprotocol,
            List<Protocol.Step> connect,
            List<Protocol.Step> subscribe,
            @Nullable Pattern error) {}

    /** A single value stands for the first. */
    List<String> sessionKeys();

    /** The host is that of the target's url. */
    Session readSession(TargetSection section, Template host);

    List<String> publishKeys();

    /** The frame that publishes a message. */
    Template readPublish(TargetSection section);

    /** A value as the framing writes it, so that a secret is hidden in that form too. */
    default String escape(String value) {
        return value;
    }
}
