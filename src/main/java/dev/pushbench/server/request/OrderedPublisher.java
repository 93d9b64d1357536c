package dev.pushbench.server.request;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.store.Publish;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.Topic;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apiguardian.api.API;

/** Publishes what one session sends, and reports each id, or the cause of a refusal, in the order sent. */
@API(status = INTERNAL)
public final class OrderedPublisher {
    /** A data channel or datagrams cannot be paused as a socket can, so this is generous, and passing it is a refusal. */
    private static final long MOST_UNANSWERED_BYTES = 16 << 20;

    private static final int BYTES_PER_PUBLISH = 256;

    private final Store store;
    private final Topic topic;
    private final Executor thread;
    private final Consumer<String> onId;
    private final Consumer<String> onRefusal;
    private CompletableFuture<String> last = CompletableFuture.completedFuture("");
    private CompletableFuture<?> reported = last;
    private long unansweredBytes;

    public OrderedPublisher(
            Store store, Topic topic, Executor thread, Consumer<String> onId, Consumer<String> onRefusal) {
        this.store = store;
        this.topic = topic;
        this.thread = thread;
        this.onId = onId;
        this.onRefusal = onRefusal;
    }

    public void publish(byte[] utf8) {
        if (unansweredBytes > MOST_UNANSWERED_BYTES) {
            onRefusal.accept("Messages came faster than they could be stored; wait for acks");
            return;
        }
        CompletableFuture<String> id = store.publish(new Publish(topic, utf8, null, reported.isDone() ? null : last));
        last = id;
        if (reported.isDone() && id.isDone()) {
            report(id);
            return;
        }
        int bytes = utf8.length + BYTES_PER_PUBLISH;
        unansweredBytes += bytes;
        reported = CompletableFuture.allOf(reported, id)
                .handleAsync(
                        (both, failure) -> {
                            unansweredBytes -= bytes;
                            report(id);
                            return bytes;
                        },
                        thread);
    }

    private void report(CompletableFuture<String> id) {
        try {
            onId.accept(id.join());
        } catch (CompletionException refused) {
            onRefusal.accept(requireNonNull(requireNonNull(refused.getCause()).getMessage()));
        }
    }
}
