package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.TopicLog;

/** A subscriber as this engine sees it: a position in a log, and no queue. As a task it catches up on its own. */
abstract class Reader extends SweepTask {
    final Link link;
    final TopicLog log;

    /** The log position of the last message that the client has been sent. */
    long position;

    Reader next = this;
    Reader previous = this;

    private final Sweeper sweeper;
    private final Topic topic;
    private boolean joined;

    Reader(Sweeper sweeper, Subscription subscription) {
        this.sweeper = sweeper;
        this.topic = subscription.topic();
        this.link = subscription.link();
        this.log = topic.log();
    }

    /** Sends what follows {@link #position}, if the client can take it, and returns the number of bytes. */
    abstract int serve(BatchCache batches);

    final void join() {
        joined = true;
        sweeper.add(topic, this);
        catchUp();
    }

    final void leave() {
        if (joined) {
            joined = false;
            sweeper.remove(topic, this);
        }
    }

    /** Asks for a visit without waiting for the next publish. */
    final void catchUp() {
        if (position < log.head()) {
            sweeper.enqueue(this);
        }
    }

    final void retryLater() {
        sweeper.retryLater(this);
    }

    final long visit() {
        try {
            return Sweeper.VISIT_COST + (joined && position < log.head() ? serve(sweeper.batches()) : 0);
        } catch (RuntimeException | OutOfMemoryError e) {
            link.fail(e); // Direct memory can run out; the sweep must go on for the others.
            return Sweeper.VISIT_COST;
        }
    }

    @Override
    final long work(long budget) {
        return visit();
    }
}
