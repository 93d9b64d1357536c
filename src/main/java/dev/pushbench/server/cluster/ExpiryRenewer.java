package dev.pushbench.server.cluster;

import dev.pushbench.server.topic.Topics;
import java.time.Duration;
import java.util.List;

/** Keeps Redis from expiring the topics that this node uses, and has it drop their aged messages. Confined to the connector's loop. */
final class ExpiryRenewer {
    private static final Duration LONGEST_PERIOD = Duration.ofSeconds(30);
    private static final int TOPICS_PER_CALL = 100;

    private final Topics topics;
    private final long periodNanos;
    private long renewedNanos = System.nanoTime();
    private boolean underWay;

    ExpiryRenewer(Topics topics, Duration expiry) {
        this.topics = topics;
        this.periodNanos = Math.min(expiry.toNanos() / 4, LONGEST_PERIOD.toNanos());
    }

    void renewIfDue(RedisConnection connection) {
        long now = System.nanoTime();
        if (!underWay && now - renewedNanos >= periodNanos) {
            underWay = true;
            renew(connection, topics.namesUsedSince(renewedNanos), now);
        }
    }

    /** One call at a time, so that publishes get their turn. */
    private void renew(RedisConnection connection, List<String> names, long startedNanos) {
        if (names.isEmpty()) {
            renewedNanos = startedNanos;
            underWay = false;
            return;
        }
        int count = Math.min(names.size(), TOPICS_PER_CALL);
        Script script = new Script("renew");
        names.subList(0, count).forEach(script::add);
        connection.run(script).whenComplete((reply, failure) -> {
            if (failure == null) {
                renew(connection, names.subList(count, names.size()), startedNanos);
            } else {
                underWay = false;
            }
        });
    }
}
