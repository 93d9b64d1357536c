package dev.pushbench.lab.gateway;

import java.lang.management.ManagementFactory;
import java.util.Locale;

/** The gateway's counters, under the names by which the lab reads a pushbench server's. */
final class GatewayMeters {
    private long delivered;
    private long writes;
    private long turns;
    private long processingNanos;

    synchronized void count(int readings, int sends, long nanos) {
        delivered += readings;
        writes += sends;
        turns++;
        processingNanos += nanos;
    }

    synchronized String prometheus() {
        return String.format(
                Locale.ROOT,
                """
                pushbench_messages_delivered_total %d
                pushbench_writes_total %d
                pushbench_service_time_seconds_count %d
                pushbench_service_time_seconds_sum %.9f
                jvm_compilation_time_ms_total %d
                """,
                delivered,
                writes,
                turns,
                processingNanos / 1e9,
                ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
    }
}
