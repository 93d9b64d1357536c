package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.result.Delivery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Enters each arrival in a ledger, and times it from when it was due to be sent. */
final class Subscriber implements Inbox, Payloads.Finder {
    final Ledger ledger;

    private final Stage stage;
    private final int firstPublisher;
    private final Schedule[] schedules;
    private final LatencyLog.Writer latency;
    private final @Nullable Publisher answerer;
    private volatile boolean probed;
    private Delivery delivery = Delivery.NONE;
    private long arrivalNanos;
    private int fresh;

    /** The schedules are those of the topic's publishers, whose numbers follow on from the first. */
    Subscriber(
            Stage stage,
            int firstPublisher,
            Schedule[] schedules,
            LatencyLog.Writer latency,
            @Nullable Publisher answerer) {
        this.stage = stage;
        this.firstPublisher = firstPublisher;
        this.schedules = schedules;
        this.latency = latency;
        this.answerer = answerer;
        this.ledger = new Ledger(schedules.length);
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        if (stage.sealed) {
            return 0;
        }
        arrivalNanos = System.nanoTime();
        fresh = 0;
        int stamps = stage.payloads.scan(bytes, from, to, this);
        stage.received.add(fresh);
        return stamps;
    }

    @Override
    public void found(int publisherId, int sequence, boolean intact) {
        int publisher = publisherId - firstPublisher;
        if (publisherId == Payloads.PROBE) {
            probed = true;
        } else if (publisher < 0 || publisher >= schedules.length || sequence >= schedules[publisher].count()) {
            ledger.countMisrouted();
        } else if ((!stage.drained || ledger.has(publisher, sequence)) && ledger.arrive(publisher, sequence, intact)) {
            long nanos = arrivalNanos - schedules[publisher].dueAt(sequence);
            fresh++;
            latency.record(nanos);
            stage.observer.delivered(nanos);
            if (answerer != null) {
                answerer.answer(sequence);
            }
        }
    }

    @Override
    public void gap(long missed) {
        // A gap before the first probe is about nothing that is measured.
        if (!stage.sealed && stage.loadStart.isDone()) {
            ledger.announceGap(missed);
        }
    }

    @Override
    public void broke(String cause) {
        if (!stage.sealed) {
            stage.disconnects.add(cause);
        }
    }

    boolean hasSeenProbe() {
        return probed;
    }

    Delivery audit(List<Ranges> expected) {
        delivery = ledger.audit(expected);
        return delivery;
    }

    Delivery delivery() {
        return delivery;
    }
}
