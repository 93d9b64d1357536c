package dev.pushbench.server.store;

import dev.pushbench.server.topic.Topic;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Text for a topic, checked to be UTF-8. Not a record, since those compare arrays by identity. */
public final class Publish {
    public final Topic topic;
    public final byte[] utf8;

    /** A publish that repeats an earlier one's key and topic gets that one's id, and adds nothing. */
    public final @Nullable String key;

    /** The same client's previous publish, if that may still fail. This one then fails too, and leaves no hole. */
    public final @Nullable CompletableFuture<String> previous;

    public Publish(Topic topic, byte[] utf8, @Nullable String key, @Nullable CompletableFuture<String> previous) {
        this.topic = topic;
        this.utf8 = utf8;
        this.key = key;
        this.previous = previous;
    }
}
