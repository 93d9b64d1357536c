package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Optional;

final class Ports {
    private static final int REACH_TIMEOUT_MILLIS = 5000;

    private static final int MOST_ATTEMPTS = 20;

    private Ports() {}

    /** Free for TCP and for UDP, since a server with QUIC takes both. */
    static int free() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        for (int attempt = 1; ; attempt++) {
            try (ServerSocket tcp = new ServerSocket(0, 1, loopback);
                    DatagramSocket udp = new DatagramSocket(tcp.getLocalPort(), loopback)) {
                return udp.getLocalPort();
            } catch (IOException e) {
                if (attempt == MOST_ATTEMPTS) {
                    throw new LabException("cannot find a free port for the server: " + LabException.describe(e), e);
                }
            }
        }
    }

    /** Why no connection can be made to any address of the host; empty if one can. */
    static Optional<String> obstacle(InetSocketAddress server) {
        String obstacle = "unknown host";
        try {
            for (InetAddress address : InetAddress.getAllByName(server.getHostString())) {
                try (Socket socket = new Socket()) {
                    socket.connect(new InetSocketAddress(address, server.getPort()), REACH_TIMEOUT_MILLIS);
                    return Optional.empty();
                } catch (IOException e) {
                    obstacle = LabException.describe(e);
                }
            }
        } catch (UnknownHostException noAddress) {
            // There was nothing to try.
        }
        return Optional.of(obstacle);
    }
}
