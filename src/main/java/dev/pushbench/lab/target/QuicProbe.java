package dev.pushbench.lab.target;

import dev.pushbench.lab.targetfile.Addresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/** Finds out whether a QUIC server listens: it answers a version that nobody speaks with its own (RFC 9000, section 6). */
final class QuicProbe {
    private static final int LEAST_FIRST_PACKET_BYTES = 1200;
    private static final byte LONG_HEADER = (byte) 0xc0;
    private static final int RESERVED_VERSION = 0x1a2a3a4a;
    private static final byte ID_BYTES = 8;
    private static final int ATTEMPTS = 3;
    private static final int WAIT_MILLIS = 1000;

    private QuicProbe() {}

    static boolean isAnswered(InetSocketAddress server) {
        return Addresses.lookUp(server.getHostString()).stream()
                .anyMatch(address -> isAnswered(address, server.getPort()));
    }

    private static boolean isAnswered(InetAddress address, int port) {
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(address, port);
            socket.setSoTimeout(WAIT_MILLIS);
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                if (exchange(socket)) {
                    return true;
                }
            }
            return false;
        } catch (IOException | UncheckedIOException unreachable) {
            return false;
        }
    }

    private static boolean exchange(DatagramSocket socket) throws IOException {
        long id = ThreadLocalRandom.current().nextLong();
        byte[] packet = ByteBuffer.allocate(LEAST_FIRST_PACKET_BYTES)
                .put(LONG_HEADER)
                .putInt(RESERVED_VERSION)
                .put(ID_BYTES)
                .putLong(id)
                .put(ID_BYTES)
                .putLong(id)
                .array();
        socket.send(new DatagramPacket(packet, packet.length));
        try {
            socket.receive(new DatagramPacket(packet, packet.length));
            return true;
        } catch (SocketTimeoutException lost) {
            return false;
        }
    }
}
