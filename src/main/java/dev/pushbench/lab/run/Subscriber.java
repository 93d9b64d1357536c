package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Delivery;
import io.netty.channel.EventLoop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Enters each arrival in a ledger, and times it from when it was due to be sent. */
final class Subscriber implements Inbox, Payloads.Finder {
    final Ledger ledger;

    private final Stage stage;
    private final int firstPublisher;
    private final Publisher[] publishers;
    private final LatencyLog.Writer latency;
    private final LatencyLog.@Nullable Writer netLog;
    private final NetLatency net;
    private final @Nullable Publisher answerer;
    private volatile boolean probed;
    private Delivery delivery = Delivery.NONE;
    private long arrivalNanos;
    private int fresh;

    /** The publishers are those of its topic, and have consecutive numbers. */
    Subscriber(Stage stage, EventLoop loop, Publisher[] publishers, LatencyLog log, @Nullable Publisher answerer) {
        this.stage = stage;
        this.firstPublisher = publishers[0].id;
        this.publishers = publishers;
        this.latency = log.writer(loop);
        this.netLog = log == stage.latency ? stage.netLatency.writer(loop) : null;
        this.net = new NetLatency(stage.stalls(loop));
        this.answerer = answerer;
        this.ledger = new Ledger(publishers.length);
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
        } else if (publisher < 0
                || publisher >= publishers.length
                || sequence >= publishers[publisher].schedule.count()) {
            ledger.countMisrouted();
        } else if (stage.recoveries.wasResent(publisherId, sequence) && ledger.has(publisher, sequence)) {
            return; // The lab sent it twice.
        } else if ((!stage.drained || ledger.has(publisher, sequence)) && ledger.arrive(publisher, sequence, intact)) {
            long due = publishers[publisher].schedule.dueAt(sequence);
            long nanos = arrivalNanos - due;
            fresh++;
            latency.record(nanos);
            if (netLog != null) {
                netLog.record(net.of(due, publishers[publisher].lateSends.takenUpAt(sequence, due), arrivalNanos));
            }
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
