package dev.pushbench.lab.shard;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Who publishes and who listens on a topic whose users are not known in advance. Any thread may use it. */
final class OpenTopic {
    final String name;

    /** A publisher is entered each time that it begins a schedule. */
    private final List<OpenPublisher> begun = new ArrayList<>();

    private final Set<OpenPublisher> publishing = new HashSet<>();
    private final Set<OpenSubscriber> listening = new HashSet<>();

    /** The topic as a subscriber found it. */
    record Mark(List<OpenPublisher> publishing, int begun) {}

    OpenTopic(String name) {
        this.name = name;
    }

    synchronized void begin(OpenPublisher publisher) {
        begun.add(publisher);
        publishing.add(publisher);
    }

    synchronized void end(OpenPublisher publisher) {
        publishing.remove(publisher);
    }

    synchronized Mark join(OpenSubscriber subscriber) {
        listening.add(subscriber);
        return new Mark(List.copyOf(publishing), begun.size());
    }

    synchronized void leave(OpenSubscriber subscriber) {
        listening.remove(subscriber);
    }

    /** All that may have had a message fall due since then. */
    synchronized Set<OpenPublisher> publishersSince(Mark mark) {
        Set<OpenPublisher> all = new HashSet<>(mark.publishing);
        all.addAll(begun.subList(mark.begun, begun.size()));
        return all;
    }

    /** Whether anyone who is still there joined in time for a message that was due then. */
    synchronized boolean isAwaited(long dueNanos) {
        return listening.stream().anyMatch(subscriber -> subscriber.joinedBefore(dueNanos));
    }
}
