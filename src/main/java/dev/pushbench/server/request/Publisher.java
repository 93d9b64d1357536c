package dev.pushbench.server.request;

import dev.pushbench.server.store.Publish;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Publishes a request's body, and words the answers that publishers get. */
@Component
public final class Publisher {
    private final Topics topics;
    private final Store store;

    Publisher(Topics topics, Store store) {
        this.topics = topics;
        this.store = store;
    }

    public CompletableFuture<String> publish(String topicName, byte[] body, @Nullable String key) {
        if (!MessageRules.isUtf8(body)) {
            throw Refusal.badRequest(MessageRules.NOT_UTF8);
        }
        Topic topic = topics.acquire(topicName);
        try {
            return store.publish(new Publish(topic, body, key, null));
        } finally {
            topic.release();
        }
    }

    /** For a thread that may wait for the id. */
    public String publishNow(String topicName, byte[] body, @Nullable String key) {
        try {
            return publish(topicName, body, key).join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof CapacityException full ? full : failed;
        }
    }

    public static String reply(String id) {
        return "{\"id\":\"" + id + "\"}";
    }

    public static String ack(String id) {
        return "{\"notice\":\"ack\",\"id\":\"" + id + "\"}";
    }
}
