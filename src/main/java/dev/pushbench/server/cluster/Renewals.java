package dev.pushbench.server.cluster;

import dev.pushbench.server.topic.Topics;
import java.time.Duration;
import java.util.List;

/** Keeps Redis from expiring the topics that this node uses, and has it drop their aged messages. Confined to the dialer's loop. */
final class Renewals {
    private static final Duration LONGEST_PERIOD = Duration.ofSeconds(30);
    private static final int TOPICS_PER_CALL = 100;

    private final Topics topics;
    private final long periodNanos;
    private long renewedNanos = System.nanoTime();
    private boolean underWay;

    Renewals(Topics topics, Duration expiry) {
        this.topics = topics;
        this.periodNanos = Math.min(expiry.toNanos() / 4, LONGEST_PERIOD.toNanos());
    }

    void renewIfDue(Line line) {
        long now = System.nanoTime();
        if (!underWay && now - renewedNanos >= periodNanos) {
            underWay = true;
            renew(line, topics.namesUsedSince(renewedNanos), now);
        }
    }

    /** One call at a time, so that publishes get their turn. */
    private void renew(Line line, List<String> names, long startedNanos) {
        if (names.isEmpty()) {
            renewedNanos = startedNanos;
            underWay = false;
            return;
        }
        int count = Math.min(names.size(), TOPICS_PER_CALL);
        Script script = new Script("renew");
        names.subList(0, count).forEach(script::add);
        line.run(script).whenComplete((reply, failure) -> {
            if (failure == null) {
                renew(line, names.subList(count, names.size()), startedNanos);
            } else {
                underWay = false;
            }
        });
    }
}
