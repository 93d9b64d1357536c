package dev.pushbench.server.cluster;

import dev.pushbench.server.topic.Topic;
import io.micrometer.core.instrument.Counter;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The topics that this node follows, from their first subscriber until they are forgotten. Confined to the connector's loop. */
final class TopicReplicas {
    /** Redis hangs up on a subscriber that has too many bytes waiting, and pages count towards that. */
    private static final int MOST_PAGES_UNDER_WAY = 12;

    private final Map<String, TopicReplica> byName = new HashMap<>();
    private final Queue<TopicReplica> behind = new ArrayDeque<>();
    private final Counter messagesRead;
    private @Nullable RedisConnection connection;
    private int pagesUnderWay;

    TopicReplicas(Counter messagesRead) {
        this.messagesRead = messagesRead;
    }

    void connectionOpened(RedisConnection opened) {
        connection = opened;
        behind.clear();
        byName.keySet().forEach(opened::subscribe);
        behind.addAll(byName.values());
        readPages();
    }

    void connectionClosed() {
        connection = null;
        pagesUnderWay = 0;
        byName.values().forEach(TopicReplica::connectionClosed);
    }

    TopicReplica follow(Topic topic) {
        TopicReplica replica = byName.get(topic.name());
        if (replica == null || !replica.topic().equals(topic)) {
            replica = new TopicReplica(topic, messagesRead);
            if (byName.put(topic.name(), replica) == null && connection != null) {
                connection.subscribe(topic.name());
            }
            behind.add(replica);
            readPages();
        }
        return replica;
    }

    void pushed(String topicName, byte[] payload) {
        TopicReplica replica = byName.get(topicName);
        if (replica != null && !replica.topic().isForgotten() && !replica.accept(payload)) {
            repair(replica);
        }
    }

    void repairAll() {
        byName.values().forEach(this::repair);
    }

    void dropForgotten() {
        byName.values().removeIf(replica -> {
            boolean forgotten = replica.topic().isForgotten();
            if (forgotten && connection != null) {
                connection.unsubscribe(replica.topic().name());
            }
            return forgotten;
        });
    }

    private void repair(TopicReplica replica) {
        if (replica.fallOutOfStep()) {
            behind.add(replica);
            readPages();
        }
    }

    private void readPages() {
        while (connection != null && pagesUnderWay < MOST_PAGES_UNDER_WAY && !behind.isEmpty()) {
            RedisConnection used = connection;
            TopicReplica replica = behind.remove();
            pagesUnderWay++;
            used.run(replica.nextPage()).whenComplete((page, failure) -> {
                if (failure != null) {
                    used.close("a topic could not be read: " + failure.getMessage());
                    return;
                }
                pagesUnderWay--;
                if (!replica.acceptPage(page)) {
                    behind.add(replica);
                }
                readPages();
            });
        }
    }
}
