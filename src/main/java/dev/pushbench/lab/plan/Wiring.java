package dev.pushbench.lab.plan;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run puts between its messages and TCP.
 *
 * @param tls null where the plan leaves it to the server's address
 */
public record Wiring(@Nullable Boolean tls, boolean http2, Compression compression) {
    public static final Wiring AS_ADDRESSED = new Wiring(null, false, Compression.OFF);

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
    public Optional<String> misfit(TransportTraits transport) {
        if (tls != null && !transport.can(Capability.TLS)) {
            return Optional.of("tls does not apply to " + transport.name() + ", whose channels are always encrypted");
        }
        if (http2 && !transport.can(Capability.HTTP2)) {
            return Optional.of(onlyWith("http2", Capability.HTTP2));
        }
        return compresses() && !transport.can(Capability.COMPRESSION)
                ? Optional.of(onlyWith("compression", Capability.COMPRESSION))
                : Optional.empty();
    }

    /** @deprecated use {@link #misfit(TransportTraits)} */
    @Deprecated
    public Optional<String> misfit(Transport transport) {
        return misfit(transport.traits());
    }

    private static String onlyWith(String setting, Capability capability) {
        return setting + " applies only to " + Spelling.list(TransportRegistry.namesWith(capability), "and");
    }
}
