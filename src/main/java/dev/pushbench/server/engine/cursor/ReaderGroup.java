package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Topic;
import io.netty.channel.EventLoop;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The readers of one topic on one event loop, in a ring that is visited round-robin. A publish asks for one more lap
 * from wherever the last one stands, so under load the laps never stop, and each reader gets more at each visit.
 */
final class ReaderGroup extends SweepTask implements Topic.Listener {
    private final Sweeper sweeper;
    private final EventLoop loop;
    private final AtomicBoolean wakePending = new AtomicBoolean();
    private @Nullable Reader nextDue;
    private int size;
    private int visitsDue;

    ReaderGroup(Sweeper sweeper, EventLoop loop) {
        this.sweeper = sweeper;
        this.loop = loop;
    }

    @Override
    public void appended(Message message) {
        wake();
    }

    @Override
    public void skipped() {
        wake();
    }

    /** The one way in for other threads. */
    private void wake() {
        if (loop.inEventLoop()) {
            startLap();
        } else if (!wakePending.getAndSet(true)) {
            loop.execute(() -> {
                wakePending.set(false);
                startLap();
            });
        }
    }

    private void startLap() {
        visitsDue = size;
        sweeper.enqueue(this);
    }

    @Override
    long work(long budget) {
        long cost = 0;
        while (visitsDue > 0 && nextDue != null) {
            if (cost >= budget) {
                sweeper.enqueue(this);
                break;
            }
            Reader reader = nextDue;
            nextDue = reader.next;
            visitsDue--;
            cost += reader.visit();
        }
        return cost;
    }

    /** Joins last in the order, so as not to use up a visit that is due to another. */
    void add(Reader reader) {
        if (nextDue == null) {
            nextDue = reader;
        } else {
            reader.next = nextDue;
            reader.previous = nextDue.previous;
            nextDue.previous.next = reader;
            nextDue.previous = reader;
        }
        size++;
    }

    void remove(Reader reader) {
        if (--size == 0) {
            nextDue = null;
        } else if (reader.equals(nextDue)) {
            nextDue = reader.next;
        }
        reader.previous.next = reader.next;
        reader.next.previous = reader.previous;
        reader.next = reader;
        reader.previous = reader;
    }

    boolean isEmpty() {
        return size == 0;
    }
}
