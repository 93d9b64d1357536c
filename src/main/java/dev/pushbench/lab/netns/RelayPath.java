package dev.pushbench.lab.netns;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.MeasuredPath;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.HdrHistogram.Histogram;

/** A thread that reads each packet from a tun device, and writes it back when it is due, or never. */
final class RelayPath implements PacketPath {
    private static final String DEVICE = "pushbench-tun";

    /** Recent kernels refuse a longer queue. */
    private static final int DEVICE_QUEUE_PACKETS = Short.MAX_VALUE;

    private static final long MOST_HELD_BYTES = 128 << 20;
    private static final int READS_IN_A_ROW = 32;
    private static final int IP_HEADER_BYTES = 20;

    /** The device does not say when a packet came. A thread that never sleeps for longer knows when it was held up. */
    private static final long TICK_NANOS = 1_000_000;

    private final Tun tun;
    private final Distance distance;
    private final String congestionControl;
    private final Thread thread = new Thread(this::run, "lab-packet-relay");
    private final long origin = System.nanoTime();
    private final RandomGenerator random = new SplittableRandom();
    private final Map<Long, Lane> lanes = new HashMap<>();
    private final Queue<Packet> underWay =
            new PriorityQueue<>(Comparator.comparingLong(Packet::due).thenComparingLong(Packet::number));
    private final AtomicBoolean closed = new AtomicBoolean();
    private long emptyAt;
    private long numbered;
    private long heldBytes;
    private Tally tally = new Tally();
    private long overrunsBefore;
    private volatile boolean running = true;

    /** @param unseen the longest that it can have waited to be read */
    @SuppressWarnings("ArrayRecordComponent") // Packets are never compared.
    private record Packet(long number, long read, long unseen, long due, byte[] bytes) {}

    private static final class Tally {
        final Histogram delayMicros = new Histogram(3);
        final Histogram latenessMicros = new Histogram(3);
        long packets;
        long dropped;
        long bursts;
        long overflowed;
        long overruns;
    }

    private RelayPath(Tun tun, Distance distance, String congestionControl) {
        this.tun = tun;
        this.distance = distance;
        this.congestionControl = congestionControl;
    }

    static RelayPath open(PacketLoss wanted) {
        Tun tun = new Tun(DEVICE);
        try {
            Tools.ip("link set " + DEVICE + " mtu " + Tun.MTU + " txqueuelen " + DEVICE_QUEUE_PACKETS + " up\n");
            RelayPath path =
                    new RelayPath(tun, wanted.distance(), Namespace.routeThrough(DEVICE, wanted.tcpCongestion()));
            path.thread.setDaemon(true);
            path.thread.start();
            return path;
        } catch (LabException e) {
            tun.close();
            throw e;
        }
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void run() {
        while (running) {
            boolean empty = readSome();
            long now = now();
            Packet next = underWay.peek();
            if (next != null && next.due <= now) {
                release(underWay.remove());
            } else if (empty) {
                long wake = Math.min(now + TICK_NANOS, next == null ? Long.MAX_VALUE : next.due);
                tun.await(wake - now);
                emptyAt = Math.min(wake, now());
            }
        }
        while (!underWay.isEmpty()) {
            tun.write(underWay.remove().bytes);
        }
        for (byte[] bytes = tun.read(); bytes != null; bytes = tun.read()) {
            tun.write(bytes);
        }
    }

    /** Reading goes first, since a packet's delay starts then. Returns whether the device is empty. */
    private boolean readSome() {
        for (int reads = 0; reads < READS_IN_A_ROW; reads++) {
            long before = now();
            byte[] bytes = tun.read();
            if (bytes == null) {
                emptyAt = before;
                return true;
            }
            long now = now();
            admit(bytes, now, now - emptyAt);
        }
        return false;
    }

    private synchronized void admit(byte[] bytes, long now, long unseen) {
        if (bytes.length < IP_HEADER_BYTES || bytes[0] >> 4 != 4) {
            return; // Only IPv4 is routed here.
        }
        Lane lane = lanes.computeIfAbsent(Lane.keyOf(bytes), unused -> new Lane(distance, random));
        long due = lane.admit(now, bytes.length);
        tally.packets++;
        if (due == Lane.DROPPED) {
            tally.dropped++;
            tally.bursts += lane.beganBurst() ? 1 : 0;
        } else if (due == Lane.OVERFLOWED) {
            tally.overflowed++;
        } else if (heldBytes > MOST_HELD_BYTES) {
            tally.overruns++;
        } else {
            heldBytes += bytes.length;
            underWay.add(new Packet(numbered++, now, unseen, due, bytes));
        }
    }

    private void release(Packet packet) {
        long now = now();
        boolean taken = tun.write(packet.bytes);
        synchronized (this) {
            heldBytes -= packet.bytes.length;
            tally.overruns += taken ? 0 : 1;
            tally.delayMicros.recordValue((now - packet.read) / 1000);
            tally.latenessMicros.recordValue((now - packet.due + packet.unseen) / 1000);
        }
    }

    @Override
    public MeasuredPath take() {
        Tally fresh = new Tally();
        long overruns = Namespace.overruns(DEVICE);
        Tally taken;
        synchronized (this) {
            taken = tally;
            tally = fresh;
            taken.overruns += overruns - overrunsBefore;
            overrunsBefore = overruns;
        }
        return new MeasuredPath(
                "relay",
                taken.packets,
                taken.dropped,
                taken.bursts,
                taken.overflowed,
                taken.overruns,
                Latency.of(taken.delayMicros, 0),
                Latency.of(taken.latenessMicros, 0),
                congestionControl);
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        try (tun) {
            try {
                Namespace.routeDirectly();
            } finally {
                running = false;
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
