package dev.pushbench.rtc;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.SocketException;

/** WebRTC cannot keep to loopback, so its tests run only where nothing that they send can reach a real network. */
public final class Isolation {
    private static final String REASON = "WebRTC would open ports on this machine's network. Run the tests in"
            + " .ci/isolated, as in '.ci/isolated mvn -o verify', or allow it with -Dwebrtc.anywhere";

    private Isolation() {}

    /** Fails where {@code -Dwebrtc.required} forbids leaving WebRTC out. */
    public static boolean allowsWebRtc() {
        boolean allowed = System.getProperty("webrtc.anywhere") != null || isIsolated();
        if (!allowed && System.getProperty("webrtc.required") != null) {
            throw new AssertionError(REASON);
        }
        return allowed;
    }

    /** Skips the test, with the reason, unless WebRTC may be used. */
    public static void assume() {
        boolean allowed = allowsWebRtc();
        if (!allowed) {
            // Maven counts skipped tests but does not print why.
            System.err.println("Skipped: " + REASON);
        }
        assumeTrue(allowed, REASON);
    }

    private static boolean isIsolated() {
        try {
            return NetworkInterface.getByName("isolated0") != null;
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }
}
