package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.LabException;
import io.netty.handler.codec.quic.Quic;
import java.util.Optional;

/** Netty's QUIC codec, whose native part exists for some platforms only, and which pushbench-test leaves out. */
final class QuicLibrary {
    private static final Optional<String> OBSTACLE = load();

    private QuicLibrary() {}

    static Optional<String> obstacle() {
        return OBSTACLE;
    }

    private static Optional<String> load() {
        try {
            return Optional.ofNullable(Quic.unavailabilityCause())
                    .map(cause -> "WebTransport needs Netty's native QUIC library, which does not load on "
                            + System.getProperty("os.name") + " " + System.getProperty("os.arch") + " ("
                            + LabException.describe(cause) + "); choose other transports");
        } catch (LinkageError missing) {
            return Optional.of("WebTransport needs Netty's QUIC library, which pushbench-test leaves out;"
                    + " measure it with the pushbench command, or choose other transports");
        }
    }
}
