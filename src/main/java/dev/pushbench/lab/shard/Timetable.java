package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.measure.Schedule;
import org.jspecify.annotations.Nullable;

/** When a publisher's messages are due, as one schedule after another. One thread adds to it; any may read it. */
final class Timetable {
    private volatile @Nullable Stretch latest;

    private static final class Stretch {
        final int first;
        final Schedule schedule;
        final @Nullable Stretch previous;

        Stretch(int first, Schedule schedule, @Nullable Stretch previous) {
            this.first = first;
            this.schedule = schedule;
            this.previous = previous;
        }
    }

    /** It must not start before the last message of the one before is due. */
    void add(Schedule schedule) {
        latest = new Stretch(count(), schedule, latest);
    }

    int count() {
        Stretch last = latest;
        return last == null ? 0 : last.first + last.schedule.count();
    }

    long dueAt(int sequence) {
        Stretch stretch = requireNonNull(latest);
        while (sequence < stretch.first) {
            stretch = requireNonNull(stretch.previous);
        }
        return stretch.schedule.dueAt(sequence - stretch.first);
    }

    /** How many messages have fallen due by a time on the {@link System#nanoTime} clock. */
    int dueBy(long nanoTime) {
        for (Stretch stretch = latest; stretch != null; stretch = stretch.previous) {
            int due = stretch.schedule.dueBy(nanoTime);
            if (due > 0) {
                return stretch.first + due;
            }
        }
        return 0;
    }
}
