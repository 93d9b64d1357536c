package dev.pushbench.server.store;

import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Topic;
import java.util.concurrent.CompletableFuture;

/**
 * Numbers publishes and gets them into the topics' logs. Any thread may call any method, and a result may come on any
 * thread. Results fail with a {@link CapacityException}.
 */
public interface Store {
    /** Gives the message's id once it is in the log. */
    CompletableFuture<String> publish(Publish publish);

    /** Whether other nodes publish too, so that a topic's log here can be behind. */
    boolean isShared();

    /** Completes once the topic's log here has all that was published before the call, and goes on following it. */
    CompletableFuture<?> catchUp(Topic topic);

    /** Called about once a second, and more often with a short topic expiry. */
    void tidy();
}
