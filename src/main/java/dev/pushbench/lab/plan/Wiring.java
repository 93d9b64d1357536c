package dev.pushbench.lab.plan;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run puts between its messages and TCP.
 *
 * @param tls null where the plan leaves it to the server's address
 */
public record Wiring(@Nullable Boolean tls, boolean http2, Compression compression) {
    public static final Wiring AS_ADDRESSED = new Wiring(null, false, Compression.OFF);

    private static final Set<Transport> BY_HTTP = EnumSet.of(Transport.SSE, Transport.LONG_POLL, Transport.POLL);

    /** What permessage-deflate may refer to. */
    public enum Compression {
        OFF,
        /** Only the message itself. */
        MESSAGE,
        /** All that the connection has carried lately. */
        STREAM
    }

    public static Wiring of(Settings settings) {
        return new Wiring(
                settings.has(Setting.TLS) ? settings.flag(Setting.TLS) : null,
                settings.flag(Setting.HTTP2),
                Compression.valueOf(
                        settings.find(Setting.COMPRESSION).orElse("off").toUpperCase(Locale.ROOT)));
    }

    public boolean compresses() {
        return compression != Compression.OFF;
    }

    /** Why the transport cannot be run like this. */
    public Optional<String> misfit(Transport transport) {
        if (tls != null && transport == Transport.WEBRTC) {
            return Optional.of("tls does not apply to webrtc, whose channels are always encrypted");
        }
        if (http2 && !BY_HTTP.contains(transport)) {
            return Optional.of("http2 applies only to sse, long-poll and poll");
        }
        return compresses() && transport != Transport.WS
                ? Optional.of("compression applies only to ws")
                : Optional.empty();
    }
}
