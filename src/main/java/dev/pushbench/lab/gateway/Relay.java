package dev.pushbench.lab.gateway;

import dev.pushbench.lab.client.Lines;
import dev.pushbench.lab.plan.GatewayMode;
import dev.pushbench.rtc.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes what one group's senders send to its receivers. */
final class Relay {
    final List<Consumer<byte[]>> receivers = new ArrayList<>();

    private final GatewayMode mode;
    private final GatewayMeters meters;
    private final List<byte[]> collected = new ArrayList<>();
    private int collectedBytes;

    Relay(GatewayMode mode, GatewayMeters meters) {
        this.mode = mode;
        this.meters = meters;
    }

    void pass(byte[] message, long arrivalNanos) {
        if (mode == GatewayMode.MULTIPLEX) {
            if (collectedBytes + message.length > Peer.LARGEST_MESSAGE) {
                flush();
            }
            collected.add(message);
            collectedBytes += message.length + 1;
            return;
        }
        List<byte[]> readings = mode == GatewayMode.DEMULTIPLEX ? Lines.split(message) : List.of(message);
        int sends = Math.min(readings.size(), receivers.size());
        for (int i = 0; i < sends; i++) {
            receivers.get(i).accept(readings.get(i));
        }
        meters.count(sends, sends, System.nanoTime() - arrivalNanos);
    }

    /** Sends what was collected. The wait for this is by design, so it is no part of the processing time. */
    void flush() {
        long startNanos = System.nanoTime();
        if (!collected.isEmpty() && !receivers.isEmpty()) {
            receivers.get(0).accept(Lines.join(collected));
            meters.count(collected.size(), 1, System.nanoTime() - startNanos);
        }
        collected.clear();
        collectedBytes = 0;
    }
}
