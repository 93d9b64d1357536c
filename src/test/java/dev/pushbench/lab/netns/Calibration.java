package dev.pushbench.lab.netns;

import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.MeasuredPath;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.json.JsonMapper;

/** Sends plain UDP along each kind of path, from inside a namespace, and prints a line of JSON for each trial. */
final class Calibration {
    static final int DATAGRAMS = 20_000;
    static final int ROUND_TRIP_MS = 40;

    private static final int AT_ONCE = 20;
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** What the sockets saw, beside what the path says of itself. */
    record Trial(String name, int sent, int received, int gaps, double quickestMs, MeasuredPath path) {}

    private Calibration() {}

    public static void main(String[] args) throws IOException {
        Namespace namespace = Namespace.setUp();
        InetAddress client = ClientAddresses.of(1);
        InetAddress webRtc = InetAddress.getByName(Namespace.WEBRTC_ADDRESS);
        trial("relay", RelayPath.open(loss(0.02, null)), LOOPBACK, client, DATAGRAMS, 16);
        // With netem, where the kernel has it.
        trial("usual", namespace.open(loss(0.02, null)), client, LOOPBACK, DATAGRAMS, 16);
        trial("bursts", namespace.open(loss(0.05, 4)), webRtc, webRtc, DATAGRAMS, 16);
        trial("none", namespace.open(loss(0, null)), LOOPBACK, client, 1000, 16);
        trial("backend", namespace.open(loss(0.5, null)), LOOPBACK, LOOPBACK, 1000, 16);
        trial("large", RelayPath.open(loss(0, null)), LOOPBACK, client, AT_ONCE, 4000);
    }

    private static PacketLoss loss(double share, Integer burst) {
        return new PacketLoss(new Distance(ROUND_TRIP_MS, 0, null, share, burst), "reno");
    }

    private static void trial(String name, PacketPath path, InetAddress from, InetAddress to, int count, int bytes)
            throws IOException {
        try (path;
                DatagramChannel sender = DatagramChannel.open().bind(new InetSocketAddress(from, 0));
                DatagramChannel receiver = DatagramChannel.open().bind(new InetSocketAddress(to, 0))) {
            receiver.configureBlocking(false);
            ByteBuffer datagram = ByteBuffer.allocate(bytes);
            int sent = 0;
            int received = 0;
            int gaps = 0;
            int expected = 0;
            long quickest = Long.MAX_VALUE;
            // Counted in turns, so that a pause of this JVM is not taken for silence.
            for (int silentTurns = 0; sent < count || silentTurns < 10 * ROUND_TRIP_MS; silentTurns++) {
                // So few are under way that the receiver's socket has room for all of them.
                for (int i = 0; i < AT_ONCE && sent < count && sent - expected < 10 * AT_ONCE; i++) {
                    datagram.clear().putInt(0, sent++).putLong(Integer.BYTES, System.nanoTime());
                    sender.send(datagram, receiver.getLocalAddress());
                    silentTurns = 0;
                }
                while (receiver.receive(datagram.clear()) != null) {
                    quickest = Math.min(quickest, System.nanoTime() - datagram.getLong(Integer.BYTES));
                    gaps += datagram.getInt(0) == expected ? 0 : 1;
                    expected = datagram.getInt(0) + 1;
                    received++;
                    silentTurns = 0;
                }
                LockSupport.parkNanos(500_000);
            }
            System.out.println(JsonMapper.shared()
                    .writeValueAsString(new Trial(name, sent, received, gaps, quickest / 1e6, path.take())));
        }
    }
}
