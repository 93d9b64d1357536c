package dev.pushbench.server.contract;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between one WebRTC client and the service, and can lose the service's data while ICE's checks still pass. */
final class UdpRelay implements AutoCloseable {
    private static final Pattern CANDIDATE = Pattern.compile("(a=candidate:\\S+ 1 udp \\d+) ([\\d.]+) (\\d+) .*");
    private static final int DTLS_APPLICATION_DATA = 23;

    final AtomicInteger lost = new AtomicInteger();
    volatile boolean losing;
    private DatagramSocket socket;

    /** Starts relaying, and returns the answer with the relay as its only candidate. */
    String divert(String answer) {
        Matcher first = CANDIDATE.matcher(answer);
        if (!first.find()) {
            throw new AssertionError("No IPv4 candidate in " + answer);
        }
        try {
            InetAddress host = InetAddress.getByName(first.group(2));
            SocketAddress service = new InetSocketAddress(host, Integer.parseInt(first.group(3)));
            socket = new DatagramSocket(0, host);
            new Thread(() -> relay(service)).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return answer.replaceAll("a=candidate.*\r\n", "")
                + "%s %s %d typ host\r\n".formatted(first.group(1), first.group(2), socket.getLocalPort());
    }

    private void relay(SocketAddress service) {
        byte[] bytes = new byte[2048];
        SocketAddress client = service;
        try {
            while (true) {
                DatagramPacket packet = new DatagramPacket(bytes, bytes.length);
                socket.receive(packet);
                boolean fromService = packet.getSocketAddress().equals(service);
                client = fromService ? client : packet.getSocketAddress();
                if (fromService && losing && bytes[0] == DTLS_APPLICATION_DATA) {
                    lost.incrementAndGet();
                } else {
                    socket.send(new DatagramPacket(bytes, packet.getLength(), fromService ? client : service));
                }
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    @Override
    public void close() {
        if (socket != null) {
            socket.close();
        }
    }
}
