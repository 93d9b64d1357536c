package dev.pushbench.lab.netns;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.MeasuredPath;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The kernel's own emulator, on the namespace's veth pair. */
final class NetemPath implements PacketPath {
    private static final String ROOT = "dev " + Namespace.VETH + " root";
    private static final int MOST_PACKETS_UNDER_WAY = 1_000_000;

    private final Duration delay;
    private final String congestionControl;
    private final DelayProbe probe;
    private Counts before;
    private boolean closed;

    private record Counts(long packets, long dropped, long overruns) {
        static Counts now() {
            JsonNode queue = JsonMapper.shared()
                    .readTree(Tools.tc("-s -j qdisc show dev " + Namespace.VETH))
                    .path(0);
            long dropped = queue.path("drops").asLong(0);
            return new Counts(
                    queue.path("packets").asLong(0) + queue.path("qlen").asLong(0) + dropped,
                    dropped,
                    Namespace.overruns(Namespace.VETH));
        }
    }

    private NetemPath(Duration delay, String congestionControl) {
        this.delay = delay;
        this.congestionControl = congestionControl;
        this.before = Counts.now();
        this.probe = new DelayProbe(delay);
    }

    static boolean isInKernel() {
        try {
            Tools.tc("qdisc add " + ROOT + " netem");
            Tools.tc("qdisc del " + ROOT);
            return true;
        } catch (LabException absent) {
            return false;
        }
    }

    /** It has one queue for all clients, who would share a cap and a burst, and its jitter reorders packets. */
    static boolean canBe(Distance distance) {
        return distance.jitterMs() == 0 && distance.bitsPerSecond() == null && distance.lossBurst() == null;
    }

    static NetemPath open(PacketLoss wanted) {
        long micros = Math.round(wanted.distance().roundTripMs() * 1000 / 2);
        String congestionControl = Namespace.routeThrough(Namespace.VETH, wanted.tcpCongestion());
        Tools.tc(String.format(
                Locale.ROOT,
                "qdisc replace %s netem limit %d delay %dus loss random %.6f%%",
                ROOT,
                MOST_PACKETS_UNDER_WAY,
                micros,
                100 * wanted.share()));
        return new NetemPath(Duration.ofNanos(micros * 1000), congestionControl);
    }

    @Override
    public synchronized MeasuredPath take() {
        Counts from = before;
        before = Counts.now();
        return new MeasuredPath(
                "netem",
                before.packets - from.packets,
                before.dropped - from.dropped,
                null,
                0,
                before.overruns - from.overruns,
                Latency.of(probe.take(), 0),
                null,
                congestionControl);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            probe.close();
            Namespace.routeDirectly();
            LockSupport.parkNanos(delay.toNanos());
            Tools.tc("qdisc del " + ROOT);
        }
    }
}
