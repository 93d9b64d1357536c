package dev.pushbench.server.cluster;

import dev.pushbench.server.topic.Topic;
import io.micrometer.core.instrument.Counter;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The topics that this node follows, from their first subscriber until they are forgotten. Confined to the dialer's loop. */
final class Mirrors {
    /** Redis hangs up on a subscriber that has too many bytes waiting, and pages count towards that. */
    private static final int MOST_PAGES_UNDER_WAY = 12;

    private final Map<String, Mirror> byName = new HashMap<>();
    private final Queue<Mirror> behind = new ArrayDeque<>();
    private final Counter messagesRead;
    private @Nullable Line line;
    private int pagesUnderWay;

    Mirrors(Counter messagesRead) {
        this.messagesRead = messagesRead;
    }

    void lineOpened(Line opened) {
        line = opened;
        behind.clear();
        byName.keySet().forEach(opened::subscribe);
        behind.addAll(byName.values());
        readPages();
    }

    void lineClosed() {
        line = null;
        pagesUnderWay = 0;
        byName.values().forEach(Mirror::lineClosed);
    }

    Mirror follow(Topic topic) {
        Mirror mirror = byName.get(topic.name());
        if (mirror == null || !mirror.topic().equals(topic)) {
            mirror = new Mirror(topic, messagesRead);
            if (byName.put(topic.name(), mirror) == null && line != null) {
                line.subscribe(topic.name());
            }
            behind.add(mirror);
            readPages();
        }
        return mirror;
    }

    void pushed(String topicName, byte[] payload) {
        Mirror mirror = byName.get(topicName);
        if (mirror != null && !mirror.topic().isForgotten() && !mirror.accept(payload)) {
            repair(mirror);
        }
    }

    void repairAll() {
        byName.values().forEach(this::repair);
    }

    void dropForgotten() {
        byName.values().removeIf(mirror -> {
            boolean forgotten = mirror.topic().isForgotten();
            if (forgotten && line != null) {
                line.unsubscribe(mirror.topic().name());
            }
            return forgotten;
        });
    }

    private void repair(Mirror mirror) {
        if (mirror.fallOutOfStep()) {
            behind.add(mirror);
            readPages();
        }
    }

    private void readPages() {
        while (line != null && pagesUnderWay < MOST_PAGES_UNDER_WAY && !behind.isEmpty()) {
            Line used = line;
            Mirror mirror = behind.remove();
            pagesUnderWay++;
            used.run(mirror.nextPage()).whenComplete((page, failure) -> {
                if (failure != null) {
                    used.close("a topic could not be read: " + failure.getMessage());
                    return;
                }
                pagesUnderWay--;
                if (!mirror.acceptPage(page)) {
                    behind.add(mirror);
                }
                readPages();
            });
        }
    }
}
