package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Enters each arrival in a ledger, and times it from when it was due to be sent. */
final class Subscriber implements Inbox, Receiver, Payloads.Finder {
    final LocalTopic topic;
    final Ledger ledger;
    private final UserContext user;
    private final int firstPublisher;
    private final Schedule[] schedules;
    private final Payloads payloads;
    private final RunState state;
    private final Statistics statistics;
    private final LatencyLog.Writer latency;
    private final LatencyLog.@Nullable Writer netLog;
    private final NetLatency net;
    private final @Nullable Publisher answerer;
    private volatile boolean awaitsProbe = true;
    private boolean late;
    private long joinedNanos;
    private Delivery delivery = Delivery.NONE;
    private long heldUp;
    private long arrivalNanos;
    private int fresh;

    Subscriber(LocalTopic topic, Cohort cohort, @Nullable Publisher answerer, UserContext user) {
        EventLoop loop = user.loop();
        this.user = user;
        this.topic = topic;
        this.firstPublisher = topic.definition.firstPublisher();
        this.schedules = topic.schedules;
        this.payloads = topic.stamps.payloads();
        this.state = user.state();
        this.statistics = user.statistics();
        this.latency = cohort.latency.writer(loop);
        this.netLog = cohort == statistics.messages ? statistics.netLatency.writer(loop) : null;
        this.net = new NetLatency(statistics.stalls(loop));
        this.answerer = answerer;
        this.ledger = new Ledger(schedules.length);
    }

    /** It is not there for the probes. */
    void joinsLate() {
        late = true;
        awaitsProbe = false;
    }

    /** For one that joins late, what was due before is history, whose age says nothing of the server. */
    @Override
    public void joining(long nanoTime) {
        joinedNanos = nanoTime;
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        if (state.sealed) {
            return 0;
        }
        arrivalNanos = System.nanoTime();
        fresh = 0;
        int stamps = payloads.scan(bytes, from, to, this);
        statistics.received.add(fresh);
        return stamps;
    }

    @Override
    public void found(int publisherId, int sequence, boolean intact) {
        int publisher = publisherId - firstPublisher;
        if (publisherId == Payloads.PROBE) {
            awaitsProbe = false;
        } else if (publisher < 0 || publisher >= schedules.length || sequence >= schedules[publisher].count()) {
            ledger.countMisrouted();
            statistics.faults.addMisrouted(
                    user.number(),
                    topic.name,
                    topic.stamps.nameOf(publisherId),
                    sequence,
                    payloads.stampOf(publisherId, sequence),
                    user.outages().isNear(arrivalNanos));
        } else if ((!state.drained || ledger.has(publisher, sequence)) && ledger.arrive(publisher, sequence, intact)) {
            fresh++;
            time(publisher, sequence);
            if (answerer != null) {
                answerer.answer(sequence);
            }
        }
    }

    private void time(int publisher, int sequence) {
        long due = schedules[publisher].dueAt(sequence);
        if (late && due - joinedNanos < 0) {
            return;
        }
        long nanos = arrivalNanos - due;
        latency.record(nanos);
        if (netLog != null) {
            netLog.record(net.of(due, topic.lateSends[publisher].takenUpAt(sequence, due), arrivalNanos));
        }
        statistics.listener.delivered(nanos);
    }

    @Override
    public void gap(long missed) {
        // A gap before the first probe is about nothing that is measured.
        if (!state.sealed && state.loadStart.isDone()) {
            ledger.announceGap(missed);
        }
    }

    @Override
    public void broke(String cause) {
        if (!state.sealed) {
            statistics.disconnects.add(cause);
        }
    }

    boolean awaitsProbe() {
        return awaitsProbe;
    }

    /** Takes, for each publisher, what the server accepted and what never got that far. */
    void settle(List<Ranges> accepted, List<Ranges> heldUp, IntFunction<FaultLog.Series> series) {
        this.delivery = ledger.audit(accepted);
        this.heldUp = ledger.countOwed(heldUp);
        if (Stream.of(Fault.values()).anyMatch(fault -> fault.count(delivery) > 0)) {
            ledger.visitFaults(
                    accepted,
                    (fault, publisher, messages) -> statistics.faults.add(
                            fault,
                            user.number(),
                            series.apply(publisher),
                            messages,
                            user.outages().near(schedules[publisher])));
        }
    }

    @Override
    public void oweOnly(OptionalLong fromNanos, OptionalLong toNanos) {
        for (int i = 0; i < schedules.length; i++) {
            ledger.oweOnly(
                    i,
                    fromNanos.isEmpty() ? 0 : schedules[i].dueBy(fromNanos.getAsLong()),
                    toNanos.isEmpty() ? schedules[i].count() : schedules[i].dueBy(toNanos.getAsLong()));
        }
    }

    @Override
    public long heldUp() {
        return heldUp;
    }

    @Override
    public Delivery delivery() {
        return delivery;
    }
}
