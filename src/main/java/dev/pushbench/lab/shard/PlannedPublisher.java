package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Schedule;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A publisher that a topology names, with the one schedule that it has there. */
final class PlannedPublisher extends Publisher {
    final Schedule schedule;
    final LocalTopic topic;

    private final int id;
    private int settled;

    /** It is the topic's publisher with that index. */
    PlannedPublisher(LocalTopic topic, int index, UserContext user) {
        super(topic.stamps.payloads(), topic.lateSends[index], user);
        this.topic = topic;
        this.id = topic.definition.firstPublisher() + index;
        this.schedule = topic.schedules[index];
        timetable.add(schedule);
    }

    @Override
    int id() {
        return id;
    }

    /**
     * Any thread may call it. Completes when the last message has fallen due.
     *
     * @param ableNanos when the server let the publisher begin; a wait before that is not the generator's lateness
     */
    CompletableFuture<Void> followSchedule(long startNanos, long ableNanos) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        schedule.startAt(startNanos);
        user.loop()
                .execute(() ->
                        keepTimetable(ableNanos, ableNanos, () -> user.state().drained, () -> ended.complete(null)));
        return ended;
    }

    @Override
    void tookUp(long lateNanos) {
        super.tookUp(lateNanos);
        if (topic.isShared) {
            user.statistics()
                    .sharedLateness
                    .computeIfAbsent(topic.definition.part(), part -> new LatencyLog())
                    .writer(user.loop())
                    .record(lateNanos);
        }
    }

    /** Whether it has heard what became of each of its messages. */
    boolean hasFinished() {
        return settled >= schedule.count();
    }

    /** Any thread may call it. */
    void probe() {
        user.loop().execute(() -> sendProbe(topic.number()));
    }

    @Override
    void settled(int ticket, @Nullable String failure) {
        settled++;
        user.statistics().listener.published(System.nanoTime() - schedule.dueAt(ticket), failure);
    }
}
