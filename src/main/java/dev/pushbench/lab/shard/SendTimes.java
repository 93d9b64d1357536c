package dev.pushbench.lab.shard;

import org.jspecify.annotations.Nullable;

/** When consecutive messages of one publisher were due and were taken up, looked up once for all who get them together. */
final class SendTimes {
    /** Its index in the topic. */
    final int publisher;

    final int first;
    final boolean remote;
    final boolean inLeadIn;
    final long[] dueNanos;
    final long[] takenUpNanos;

    /** Each subscriber of the thread works out its latencies here in turn. */
    private final long[] latencies;

    private SendTimes(LocalTopic topic, int publisher, int first, int count) {
        this.publisher = publisher;
        this.first = first;
        this.remote = topic.publishers[publisher] == null;
        this.dueNanos = new long[count];
        this.takenUpNanos = new long[count];
        this.latencies = new long[count];
        for (int i = 0; i < count; i++) {
            dueNanos[i] = topic.schedules[publisher].dueAt(first + i);
            takenUpNanos[i] = topic.lateSends[publisher].takenUpAt(first + i, dueNanos[i]);
        }
        this.inLeadIn = topic.isInLeadIn(dueNanos[0]);
    }

    /** Null unless all are the topic's own, and on the same side of the lead-in's end. */
    static @Nullable SendTimes of(LocalTopic topic, int publisherId, int first, int count) {
        int publisher = publisherId - topic.definition.firstPublisher();
        if (publisher < 0
                || publisher >= topic.schedules.length
                || first + count > topic.schedules[publisher].count()) {
            return null;
        }
        SendTimes times = new SendTimes(topic, publisher, first, count);
        return times.inLeadIn == topic.isInLeadIn(times.dueNanos[count - 1]) ? times : null;
    }

    int end() {
        return first + dueNanos.length;
    }

    /** Valid until the next call. */
    long[] latenciesAt(long arrivalNanos) {
        for (int i = 0; i < latencies.length; i++) {
            latencies[i] = arrivalNanos - dueNanos[i];
        }
        return latencies;
    }
}
