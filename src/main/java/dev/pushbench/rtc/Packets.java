package dev.pushbench.rtc;

import dev.onvoid.webrtc.RTCStatsReport;
import dev.onvoid.webrtc.RTCStatsType;

/** UDP payload with its DTLS and SCTP framing and acknowledgements, and without ICE's checks. */
public record Packets(long bytesIn, long bytesOut, long packetsIn) {
    public static final Packets NONE = new Packets(0, 0, 0);

    static Packets of(RTCStatsReport report) {
        return new Packets(
                total(report, "bytesReceived"), total(report, "bytesSent"), total(report, "packetsReceived"));
    }

    private static long total(RTCStatsReport report, String name) {
        return report.getStats().values().stream()
                .filter(stats -> stats.getType() == RTCStatsType.TRANSPORT)
                .mapToLong(stats -> stats.getAttributes().get(name) instanceof Number count ? count.longValue() : 0)
                .sum();
    }

    public Packets plus(Packets other) {
        return new Packets(bytesIn + other.bytesIn, bytesOut + other.bytesOut, packetsIn + other.packetsIn);
    }

    public Packets minus(Packets other) {
        return new Packets(bytesIn - other.bytesIn, bytesOut - other.bytesOut, packetsIn - other.packetsIn);
    }
}
