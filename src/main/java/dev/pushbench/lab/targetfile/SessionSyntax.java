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
     * @param settings for the codec
     */
    record Session(
            @Nullable String subprotocol,
            List<Protocol.Step> connect,
            List<Protocol.Step> subscribe,
            @Nullable Pattern error,
            @Nullable Record settings) {

        /** For a codec that opens the session itself, after which the socket's own script runs. */
        public static Session of(@Nullable String subprotocol, Record settings) {
            return new Session(subprotocol, List.of(), List.of(), null, settings);
        }
    }

    /**
     * How a message is published.
     *
     * @param body what the codec is given for each message
     * @param settings for the codec; null if the body is a whole frame
     * @param acknowledged whether the codec reports the server's answer to each message
     */
    record Publish(Template body, @Nullable Record settings, boolean acknowledged) {}

    /** A single value stands for the first. */
    List<String> sessionKeys();

    /** The host is that of the target's url. */
    Session readSession(TargetSection section, Template host);

    List<String> publishKeys();

    Publish readPublish(TargetSection section);

    /** Whether it may stand under {@code echo}, where a client that has not subscribed gets its messages back. */
    default boolean echoes() {
        return false;
    }

    /** A value as the framing writes it, so that a secret is hidden in that form too. */
    default String escape(String value) {
        return value;
    }
}
