package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.ReadClock;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Enters each arrival in a ledger, and times it from when it was due to be sent. A subclass knows who the publishers are,
 * and what is owed. For the user's loop, until the audit.
 */
abstract class Subscriber implements Inbox, Receiver, Payloads.Finder {
    final Payloads payloads;
    final Ledger ledger;
    final UserContext user;
    final RunState state;

    /** Of the message in hand. */
    long arrivalNanos;

    private final Statistics statistics;
    private final LoopCounter.Cell received;
    private final LatencyLog.Writer latency;
    private final NetLog.@Nullable Writer netLog;
    private final NetLatency net;
    private LatencyLog.@Nullable Writer groupLatency;
    private NetLog.@Nullable Writer groupNetLog;
    private Delivery delivery = Delivery.NONE;
    private long heldUp;
    private int fresh;

    Subscriber(Payloads payloads, int publishers, Cohort cohort, UserContext user) {
        this.payloads = payloads;
        this.ledger = new Ledger(publishers);
        this.user = user;
        this.state = user.state();
        this.statistics = user.statistics();
        this.received = statistics.received.of(user.loop());
        this.latency = cohort.latency.writer(user.loop());
        this.netLog = cohort == statistics.messages ? statistics.netLatency.writer(user.loop()) : null;
        this.net = new NetLatency(statistics.stalls(user.loop()));
    }

    /** Those of a publisher's messages that fell due during one of the user's outages, or close to one. */
    abstract Ranges nearReconnects(int publisher);

    boolean isListening() {
        return !state.sealed;
    }

    /** Has its times entered in its group's logs too. */
    final void alsoTimeInto(LatencyLog whole, NetLog lessOwnDelay) {
        groupLatency = whole.writer(user.loop());
        groupNetLog = lessOwnDelay.writer(user.loop());
    }

    @Override
    public int prefetch() {
        return ledger.prefetch() + net.prefetch();
    }

    @Override
    public final int receive(byte[] bytes, int from, int to) {
        if (!isListening()) {
            return 0;
        }
        arrivalNanos = ReadClock.ofThisThread().arrivalNanos();
        fresh = 0;
        int stamps = payloads.scan(bytes, from, to, this);
        received.add(fresh);
        return stamps;
    }

    @Override
    public final boolean receiveAll(ParsedChunk chunk) {
        ChunkStamps stamps = isListening() ? ChunkStamps.of(chunk, payloads) : null;
        if (stamps == null) {
            return false;
        }
        arrivalNanos = ReadClock.ofThisThread().arrivalNanos();
        fresh = 0;
        foundAll(stamps);
        received.add(fresh);
        return true;
    }

    void foundAll(ChunkStamps stamps) {
        stamps.reportTo(this);
    }

    /** Takes a stamp that was found on a connection which it shares. */
    final void take(long nanoTime, int publisherId, int sequence, boolean intact) {
        arrivalNanos = nanoTime;
        fresh = 0;
        found(publisherId, sequence, intact);
        received.add(fresh);
    }

    /** Returns whether this is the message's first arrival. */
    final boolean enter(int publisher, int sequence, boolean intact) {
        boolean first = ledger.arrive(publisher, sequence, intact);
        fresh += first ? 1 : 0;
        return first;
    }

    /** Returns false, and enters none, unless they are just those that come next. */
    final boolean enterInOrder(SendTimes sends) {
        boolean entered = ledger.arriveInOrder(sends.publisher, sends.first, sends.end());
        fresh += entered ? sends.dueNanos.length : 0;
        return entered;
    }

    /** Does for each what {@link #time} does, a log at a time. */
    final void timeAll(SendTimes sends) {
        long[] nanos = sends.latenciesAt(arrivalNanos);
        latency.recordAll(nanos);
        for (long each : nanos) {
            statistics.listener.delivered(each);
        }
        if (netLog == null) {
            return;
        }
        for (int i = 0; sends.remote && i < nanos.length; i++) {
            statistics.remote.record(user.loop(), nanos[i]);
        }
        if (groupLatency != null) {
            groupLatency.recordAll(nanos);
        }
        net.ofAll(sends.dueNanos, sends.takenUpNanos, arrivalNanos, nanos);
        netLog.recordAll(nanos, sends.remote);
        if (groupNetLog != null) {
            groupNetLog.recordAll(nanos, sends.remote);
        }
    }

    /** A remote message is one that a publisher in another shard sent. */
    final void time(long dueNanos, long takenUpNanos, boolean remote) {
        long nanos = arrivalNanos - dueNanos;
        latency.record(nanos);
        if (netLog != null) {
            long netNanos = net.of(dueNanos, takenUpNanos, arrivalNanos);
            netLog.record(netNanos, remote);
            if (remote) {
                statistics.remote.record(user.loop(), nanos);
            }
            if (groupLatency != null && groupNetLog != null) {
                groupLatency.record(nanos);
                groupNetLog.record(netNanos, remote);
            }
        }
        statistics.listener.delivered(nanos);
    }

    final void misrouted(String topic, String publisher, int publisherId, int sequence) {
        ledger.countMisrouted();
        statistics.faults.addMisrouted(
                user.number(),
                topic,
                publisher,
                sequence,
                payloads.stampOf(publisherId, sequence),
                user.outages().isNear(arrivalNanos));
    }

    @Override
    public void gap(long missed) {
        if (isListening()) {
            ledger.announceGap(missed);
        }
    }

    @Override
    public final void broke(String cause) {
        if (isListening()) {
            statistics.disconnects.add(cause);
        }
    }

    /** Takes, for each publisher, what the server accepted, what never got that far, and what the lab sent twice. */
    final void settle(
            List<Ranges> accepted,
            List<Ranges> neverSent,
            IntFunction<Ranges> resent,
            IntFunction<FaultLog.Series> series) {
        ledger.excuseCopies(resent);
        delivery = ledger.audit(accepted);
        heldUp = ledger.countOwed(neverSent);
        if (Stream.of(Fault.values()).anyMatch(fault -> fault.count(delivery) > 0)) {
            ledger.visitFaults(
                    accepted,
                    (fault, publisher, messages) -> statistics.faults.add(
                            fault, user.number(), series.apply(publisher), messages, nearReconnects(publisher)));
        }
    }

    @Override
    public final long heldUp() {
        return heldUp;
    }

    @Override
    public final Delivery delivery() {
        return delivery;
    }
}
