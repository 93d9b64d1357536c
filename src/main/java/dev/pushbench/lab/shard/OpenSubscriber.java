package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.measure.Ranges;
import io.netty.util.collection.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One user's stay on one topic. It is owed what falls due from when its subscription has shown itself to work, or else has
 * had its time to start, until it begins to leave. For the user's loop, until the audit.
 */
final class OpenSubscriber extends Subscriber {
    /** A message that later ones have overtaken gets this long. */
    private static final long HOLE_PATIENCE_NANOS = 3_000_000_000L;

    private final OpenShard shard;
    private final OpenTopic topic;
    private final IntObjectHashMap<Source> byId = new IntObjectHashMap<>(2);

    /** In the order of the ledger. */
    private final List<Source> sources = new ArrayList<>(1);

    private final List<Source> awaited = new ArrayList<>(0);
    private final OpenTopic.Mark mark;
    private int room = 1;
    private volatile boolean connected;
    private volatile long connectedNanos;
    private OptionalLong firstArrivalNanos = OptionalLong.empty();
    private long leavingNanos;
    private boolean closed;

    /** A publisher as this subscriber knows it. */
    private static final class Source {
        final OpenPublisher publisher;
        final int index;
        int owedFrom;
        int owedTo;

        /** Those that the server may have got only after the subscriber had gone. */
        @Nullable
        Ranges excused;

        Source(OpenPublisher publisher, int index) {
            this.publisher = publisher;
            this.index = index;
        }
    }

    OpenSubscriber(OpenShard shard, OpenTopic topic, UserContext user) {
        super(shard.payloads, 1, user.statistics().messages, user);
        this.shard = shard;
        this.topic = topic;
        this.mark = topic.join(this);
    }

    void connected() {
        connectedNanos = System.nanoTime();
        connected = true;
    }

    /** Any thread may ask. */
    boolean joinedBefore(long nanoTime) {
        return connected && nanoTime - connectedNanos > 0;
    }

    @Override
    boolean isListening() {
        return !closed && super.isListening();
    }

    @Override
    public void found(int publisherId, int sequence, boolean intact) {
        Source source = byId.get(publisherId);
        OpenPublisher publisher = source == null ? shard.publisher(publisherId) : source.publisher;
        if (publisher == null
                || sequence >= publisher.timetable.count()
                || (!intact && !fellDueWhileHere(publisher.timetable.dueAt(sequence)))) {
            return; // One stamp in 32,768 of an earlier JVM passes the check, and a topic's history may hold many.
        }
        if (publisher.topic != topic) {
            misrouted(shard.site.secrets().hide(topic.name), publisher.publisher(), publisherId, sequence);
        } else if (enter((source == null ? sourceOf(publisher) : source).index, sequence, intact)) {
            publisher.arrived(sequence);
            timeUnlessHistory(publisher, sequence);
        }
    }

    private boolean fellDueWhileHere(long dueNanos) {
        return joinedBefore(dueNanos) && arrivalNanos - dueNanos >= 0;
    }

    private Source sourceOf(OpenPublisher publisher) {
        Source source = byId.get(publisher.id());
        if (source == null) {
            if (sources.size() == room) {
                room *= 2;
                ledger.widen(room);
            }
            source = new Source(publisher, sources.size());
            sources.add(source);
            byId.put(publisher.id(), source);
        }
        return source;
    }

    /** What was due before it joined is history, whose age says nothing of the server. */
    private void timeUnlessHistory(OpenPublisher publisher, int sequence) {
        long due = publisher.timetable.dueAt(sequence);
        if (joinedBefore(due)) {
            if (firstArrivalNanos.isEmpty()) {
                firstArrivalNanos = OptionalLong.of(arrivalNanos);
            }
            time(due, publisher.lateSends.takenUpAt(sequence, due), false);
        }
    }

    @Override
    public void gap(long missed) {
        if (isListening()) {
            topic.publishersSince(mark).forEach(this::sourceOf);
            super.gap(missed);
        }
    }

    /** Fixes what it is owed. */
    void beginToLeave() {
        leavingNanos = System.nanoTime();
        long graceEnd = connectedNanos + shard.patience.joining().toNanos();
        long first = firstArrivalNanos.orElse(graceEnd);
        long from = first - graceEnd < 0 ? first : graceEnd;
        for (OpenPublisher publisher : topic.publishersSince(mark)) {
            int owedFrom = publisher.timetable.dueBy(from);
            int owedTo = publisher.timetable.dueBy(leavingNanos);
            if (owedFrom < owedTo) {
                Source source = sourceOf(publisher);
                source.owedFrom = owedFrom;
                source.owedTo = owedTo;
                awaited.add(source);
            }
        }
    }

    /** Whether nothing that it is owed is worth a longer wait. */
    boolean mayClose() {
        boolean holesMayFill = System.nanoTime() - leavingNanos
                < HOLE_PATIENCE_NANOS + shard.patience.pollWait().toNanos();
        return awaited.stream()
                .allMatch(source -> source.publisher
                        .toCome(holesMayFill ? owed(source).minus(ledger.seen(source.index)) : tail(source))
                        .isEmpty());
    }

    private static Ranges owed(Source source) {
        return Ranges.of(source.owedFrom, source.owedTo);
    }

    /** What it is owed beyond the last message that came. */
    private Ranges tail(Source source) {
        return owed(source).minus(Ranges.of(0, ledger.reached(source.index)));
    }

    void close() {
        closed = true;
        topic.leave(this);
        for (Source source : awaited) {
            Ranges tail = tail(source);
            source.excused = tail.isEmpty() ? null : source.publisher.notTaken(tail);
        }
        awaited.clear();
    }

    /** The first round of the audit. */
    void tellPublishers() {
        sources.forEach(source -> source.publisher.seenBy(ledger.seen(source.index)));
    }

    /** The second round, given what became of each publisher's messages. */
    void settle(Function<OpenPublisher, PublishOutcome> outcomes) {
        List<Ranges> expected = new ArrayList<>(Collections.nCopies(room, new Ranges()));
        List<Ranges> neverSent = new ArrayList<>(expected);
        for (Source source : sources) {
            PublishOutcome outcome = outcomes.apply(source.publisher);
            ledger.oweOnly(source.index, source.owedFrom, source.owedTo);
            expected.set(
                    source.index,
                    source.excused == null
                            ? outcome.accepted()
                            : outcome.accepted().minus(source.excused));
            neverSent.set(source.index, outcome.heldUp(source.publisher.timetable.count()));
        }
        settle(
                expected,
                neverSent,
                index -> outcomes.apply(sources.get(index).publisher).resent(),
                index -> sources.get(index).publisher);
    }

    @Override
    Ranges nearReconnects(int publisher) {
        Timetable times = sources.get(publisher).publisher.timetable;
        return user.outages().near(times::dueBy, times.count());
    }
}
