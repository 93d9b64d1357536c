package dev.pushbench.server.servlet.delivery;

import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Topic;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** One listener for each topic that has followers, since a topic copies its list of listeners on every change. */
@Component
public final class Audiences {
    private final Map<Topic, Audience> audiences = new ConcurrentHashMap<>();

    private static final class Audience implements Topic.Listener {
        private final Set<Topic.Listener> followers = ConcurrentHashMap.newKeySet();

        @Override
        public void appended(Message message) {
            for (Topic.Listener follower : followers) {
                follower.appended(message);
            }
        }
    }

    /** The follower is called while other publishers wait, so it must not block. */
    public void join(Topic topic, Topic.Listener follower) {
        audiences.compute(topic, (key, existing) -> {
            Audience audience = existing == null ? new Audience() : existing;
            audience.followers.add(follower);
            if (existing == null) {
                topic.addListener(audience);
            }
            return audience;
        });
    }

    public void leave(Topic topic, Topic.Listener follower) {
        audiences.computeIfPresent(topic, (key, audience) -> {
            audience.followers.remove(follower);
            if (!audience.followers.isEmpty()) {
                return audience;
            }
            topic.removeListener(audience);
            return null;
        });
    }
}
