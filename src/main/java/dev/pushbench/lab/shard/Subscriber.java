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
    private LatencyLog.@Nullable Writer groupLatency;
    private LatencyLog.@Nullable Writer groupNetLog;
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

    /** Has its times entered in its group's logs too. */
    void alsoTimeInto(LatencyLog whole, LatencyLog lessOwnDelay) {
        groupLatency = whole.writer(user.loop());
        groupNetLog = lessOwnDelay.writer(user.loop());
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

    /** Takes a stamp that was found on a connection which it shares. */
    void take(long nanoTime, int publisherId, int sequence, boolean intact) {
        arrivalNanos = nanoTime;
        fresh = 0;
        found(publisherId, sequence, intact);
        statistics.received.add(fresh);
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
            long netNanos = net.of(due, topic.lateSends[publisher].takenUpAt(sequence, due), arrivalNanos);
            netLog.record(netNanos);
            if (groupLatency != null && groupNetLog != null) {
                groupLatency.record(nanos);
                groupNetLog.record(netNanos);
            }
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
            ledger.oweOnly(i, firstOwed(i, fromNanos), endOfOwed(i, toNanos));
        }
    }

    /** Once a message has come the subscription has begun, and no later one may be left out. */
    private int firstOwed(int publisher, OptionalLong fromNanos) {
        if (fromNanos.isEmpty()) {
            return 0;
        }
        int due = schedules[publisher].dueBy(fromNanos.getAsLong());
        return ledger.reached(publisher) == 0
                ? due
                : Math.min(due, ledger.seen(publisher).removeFirst());
    }

    private int endOfOwed(int publisher, OptionalLong toNanos) {
        return toNanos.isEmpty() ? schedules[publisher].count() : schedules[publisher].dueBy(toNanos.getAsLong());
    }

    @Override
    public Lack lack(OptionalLong fromNanos, OptionalLong toNanos) {
        Lack lack = Lack.NOTHING;
        for (int i = 0; i < schedules.length; i++) {
            int first = firstOwed(i, fromNanos);
            int end = endOfOwed(i, toNanos);
            if (first < end && ledger.reached(i) < end) {
                return Lack.LATEST;
            }
            if (first < end && !Ranges.of(first, end).minus(ledger.seen(i)).isEmpty()) {
                lack = Lack.OVERTAKEN;
            }
        }
        return lack;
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
