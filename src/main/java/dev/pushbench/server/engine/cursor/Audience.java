package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Topic;
import io.netty.channel.EventLoop;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The readers of one topic on one event loop, in a ring with a moving hand. A publish asks for one more lap from
 * wherever the hand is, so under load it just keeps turning, and each reader gets more at each visit.
 */
final class Audience extends Chore implements Topic.Listener {
    private final Sweeper sweeper;
    private final EventLoop loop;
    private final AtomicBoolean wakePending = new AtomicBoolean();
    private @Nullable Reader hand;
    private int size;
    private int visitsDue;

    Audience(Sweeper sweeper, EventLoop loop) {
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
        while (visitsDue > 0 && hand != null) {
            if (cost >= budget) {
                sweeper.enqueue(this);
                break;
            }
            Reader reader = hand;
            hand = reader.next;
            visitsDue--;
            cost += reader.visit();
        }
        return cost;
    }

    /** Joins just behind the hand, so as not to use up a visit that is due to another. */
    void add(Reader reader) {
        if (hand == null) {
            hand = reader;
        } else {
            reader.next = hand;
            reader.previous = hand.previous;
            hand.previous.next = reader;
            hand.previous = reader;
        }
        size++;
    }

    void remove(Reader reader) {
        if (--size == 0) {
            hand = null;
        } else if (reader.equals(hand)) {
            hand = reader.next;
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
