package dev.pushbench.server.store;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Topic;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** The store of a single node: the topics' own logs. Its results are complete when they are returned. */
public final class MemoryStore implements Store {
    private final IdempotencyKeys keys;

    public MemoryStore(Settings.Idempotency limits, LongSupplier nanoClock) {
        keys = new IdempotencyKeys(limits, nanoClock);
    }

    @Override
    public CompletableFuture<String> publish(Publish publish) {
        try {
            return CompletableFuture.completedFuture(
                    publish.key == null
                            ? append(publish)
                            : keys.once(publish.topic.name(), publish.key, () -> append(publish)));
        } catch (CapacityException full) {
            return CompletableFuture.failedFuture(full);
        }
    }

    private static String append(Publish publish) {
        return publish.topic.publish(publish.utf8).id();
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public CompletableFuture<?> catchUp(Topic topic) {
        return CompletableFuture.completedFuture(topic);
    }

    @Override
    public void tidy() {
        keys.forgetOld();
    }
}
