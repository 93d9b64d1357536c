package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A subscriber that a topology names, and so knows its topic's publishers and their schedules from the start. */
final class PlannedSubscriber extends Subscriber {
    final LocalTopic topic;

    private final int firstPublisher;
    private final Schedule[] schedules;
    private final @Nullable PlannedPublisher answerer;
    private final LatencyLog.Writer leadInLatency;
    private volatile boolean awaitsProbe = true;
    private boolean late;
    private long joinedNanos;
    private long missingInLeadIn;

    PlannedSubscriber(LocalTopic topic, Cohort cohort, @Nullable PlannedPublisher answerer, UserContext user) {
        super(topic.stamps.payloads(), topic.schedules.length, cohort, user);
        this.topic = topic;
        this.firstPublisher = topic.definition.firstPublisher();
        this.schedules = topic.schedules;
        this.answerer = answerer;
        this.leadInLatency = cohort.leadInLatency.writer(user.loop());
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
    public int prefetch() {
        return super.prefetch() + (answerer == null ? 0 : 1);
    }

    @Override
    public void found(int publisherId, int sequence, boolean intact) {
        int publisher = publisherId - firstPublisher;
        if (publisherId == payloads.probe()) {
            awaitsProbe = false;
        } else if (publisher < 0 || publisher >= schedules.length || sequence >= schedules[publisher].count()) {
            misrouted(topic.name, topic.stamps.nameOf(publisherId), publisherId, sequence);
        } else if ((!state.drained || ledger.has(publisher, sequence)) && enter(publisher, sequence, intact)) {
            long due = schedules[publisher].dueAt(sequence);
            if (!isHistory(due)) {
                if (topic.isInLeadIn(due)) {
                    leadInLatency.record(arrivalNanos - due);
                } else {
                    time(due, topic.lateSends[publisher].takenUpAt(sequence, due), topic.publishers[publisher] == null);
                }
            }
            if (answerer != null) {
                answerer.send(sequence);
            }
        }
    }

    @Override
    void foundAll(ChunkStamps stamps) {
        SendTimes sends = answerer == null && !state.drained ? stamps.sendTimes(topic) : null;
        if (sends == null || isHistory(sends.dueNanos[0]) || !enterInOrder(sends)) {
            super.foundAll(stamps);
        } else if (sends.inLeadIn) {
            leadInLatency.recordAll(sends.latenciesAt(arrivalNanos));
        } else {
            timeAll(sends);
        }
    }

    private boolean isHistory(long dueNanos) {
        return late && dueNanos - joinedNanos < 0;
    }

    @Override
    public void gap(long missed) {
        // A gap before the first probe is about nothing that is measured.
        if (state.loadStart.isDone()) {
            super.gap(missed);
        }
    }

    /** Takes those messages of a publisher's lead-in that were accepted or held up. */
    void settleLeadIn(int publisher, Ranges messages) {
        missingInLeadIn += ledger.lacking(publisher, messages).size();
    }

    @Override
    public long missingInLeadIn() {
        return missingInLeadIn;
    }

    boolean awaitsProbe() {
        return awaitsProbe;
    }

    @Override
    Ranges nearReconnects(int publisher) {
        return user.outages().near(schedules[publisher]);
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
}
