package dev.pushbench.lab.analysis;

import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Wire;
import org.jspecify.annotations.Nullable;

/** The clients' traffic in a second of load. The length of the drain has no part in it. */
record Throughput(double bytesToClients, double bytesFromClients, double reads, int headerBytes) {
    /** Ethernet, IPv4 and TCP with timestamps. */
    private static final int TCP_HEADER_BYTES = 66;

    /** Ethernet, IPv4 and UDP. The headers of QUIC and of a data channel are among the counted bytes. */
    private static final int UDP_HEADER_BYTES = 42;

    private static final int SEGMENT_BYTES = 1448;

    /** Null if the run had no load. */
    static @Nullable Throughput of(RunResult run, Wire wire) {
        int headerBytes = TransportRegistry.find(run.transport())
                        .filter(transport -> transport.can(Capability.QUIC) || transport.can(Capability.PEER_TO_PEER))
                        .isPresent()
                ? UDP_HEADER_BYTES
                : TCP_HEADER_BYTES;
        Wire.Steady steady = wire.steady();
        if (steady != null && steady.seconds() > 0) {
            return new Throughput(
                    steady.bytesToClients() / steady.seconds(),
                    steady.bytesFromClients() / steady.seconds(),
                    steady.reads() / steady.seconds(),
                    headerBytes);
        }
        double seconds = run.seconds("load");
        if (seconds <= 0) {
            return null;
        }
        double share = Boolean.TRUE.equals(run.stressed()) ? shareInLoad(run, seconds) : 1;
        return new Throughput(
                share * wire.bytesToClients() / seconds,
                wire.bytesFromClients() / seconds,
                share * wire.reads() / seconds,
                headerBytes);
    }

    /** A backlog that came in the drain was not carried during the load. */
    private static double shareInLoad(RunResult run, double seconds) {
        Delivery delivery = run.delivery();
        Double perSecond = run.deliveriesPerSecond();
        if (delivery == null || perSecond == null || delivery.received() == 0) {
            return 1;
        }
        long received = delivery.received()
                + run.badClients().stream()
                        .mapToLong(bad -> bad.delivery().received())
                        .sum();
        return Math.min(1, perSecond * seconds / received);
    }

    /** Loopback has 64 KB segments and no headers to count, so both are put back as Ethernet has them. */
    double withPacketHeaders() {
        return bytesToClients + Math.max(reads, bytesToClients / SEGMENT_BYTES) * headerBytes;
    }
}
