package dev.pushbench.rtc;

import dev.onvoid.webrtc.PeerConnectionFactory;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Loads the native library when it is first needed, and says what to do if that fails. */
public final class NativeLibrary {
    private static final String REMEDY = "On Debian or Ubuntu run 'apt-get install libpulse0 libudev1 libdbus-1-3"
            + " libx11-6 libxcomposite1 libxfixes3 libxrandr2' and start again. A build has the library of the"
            + " platform that made it.";

    /** A class whose initialiser failed never gives its cause again, so the first one is kept. */
    private static final class Loaded {
        static final @Nullable String FAILURE = load();
    }

    private NativeLibrary() {}

    /** Throws an {@link RtcException} with the remedy if peers cannot be made on this machine. */
    public static void require() {
        if (Loaded.FAILURE != null) {
            throw new RtcException("WebRTC's native library could not be loaded (" + Loaded.FAILURE + "). " + REMEDY);
        }
        if (!hasNetwork()) {
            throw new RtcException("WebRTC does not use loopback, and no other network interface is up."
                    + " Connect to a network, or add a virtual interface with an address.");
        }
    }

    private static @Nullable String load() {
        try {
            Class.forName(PeerConnectionFactory.class.getName());
            return null;
        } catch (ClassNotFoundException | LinkageError failure) {
            Throwable root = failure;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            // The loader does not check whether it found the file.
            return root instanceof NullPointerException
                    ? "this build has none for " + System.getProperty("os.name") + " " + System.getProperty("os.arch")
                    : root.toString();
        }
    }

    private static boolean hasNetwork() {
        try {
            for (NetworkInterface link : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (link.isUp() && !link.isLoopback() && link.getInetAddresses().hasMoreElements()) {
                    return true;
                }
            }
            return false;
        } catch (SocketException cannotTell) {
            return true;
        }
    }
}
