package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.ReadClock;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.workload.Topic;
import java.util.List;

/** Hands what comes on one connection to the subscribers of its several topics. The stamp says which one's it is. */
final class SharedInbox implements Inbox, Payloads.Finder {
    private final List<PlannedSubscriber> subscribers;
    private final PlannedSubscriber first;
    private final RunState state;
    private long arrivalNanos;

    SharedInbox(List<PlannedSubscriber> subscribers, RunState state) {
        this.subscribers = subscribers;
        this.first = subscribers.get(0);
        this.state = state;
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        arrivalNanos = ReadClock.ofThisThread().arrivalNanos();
        return state.sealed ? 0 : first.payloads.scan(bytes, from, to, this);
    }

    @Override
    public void found(int publisherId, int sequence, boolean intact) {
        for (PlannedSubscriber subscriber : subscribers) {
            Topic topic = subscriber.topic.definition;
            int publisher = publisherId - topic.firstPublisher();
            if (publisherId == first.payloads.probe()
                    ? sequence == first.payloads.probeOf(topic.number())
                    : publisher >= 0 && publisher < topic.paces().size()) {
                subscriber.take(arrivalNanos, publisherId, sequence, intact);
                return;
            }
        }
        if (publisherId != first.payloads.probe()) {
            // It counts there as misrouted.
            first.take(arrivalNanos, publisherId, sequence, intact);
        }
    }

    /** A notice does not say which topic it is about. */
    @Override
    public void gap(long missed) {
        subscribers.forEach(subscriber -> subscriber.gap(missed));
    }

    @Override
    public void broke(String cause) {
        first.broke(cause);
    }
}
