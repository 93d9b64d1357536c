package dev.pushbench.server.engine;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apiguardian.api.API;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Keeps a node that lags behind a shared store from telling a client of a head or a gap that is not the store's. */
@Component
@API(status = INTERNAL)
public final class CatchUp {
    private final Topics topics;
    private final Store store;

    CatchUp(Topics topics, Store store) {
        this.topics = topics;
        this.store = store;
    }

    /** A client that {@code waits} for messages gets those still under way later, so a known cursor needs no delay. */
    public Mono<Void> before(Link link, String topicName, Start start, boolean waits, Supplier<Mono<Void>> serve) {
        if (!store.isShared()) {
            return serve.get();
        }
        return Mono.<Void>create(caughtUp -> {
                    Topic topic = topics.acquire(topicName);
                    CompletableFuture<?> current = waits && topic.log().holds(start)
                            ? CompletableFuture.completedFuture(topic)
                            : store.catchUp(topic);
                    current.whenCompleteAsync(
                            (unused, failure) -> {
                                try {
                                    if (failure == null || topic.log().holds(start)) {
                                        caughtUp.success();
                                    } else {
                                        caughtUp.error(
                                                failure instanceof CompletionException
                                                        ? requireNonNull(failure.getCause())
                                                        : failure);
                                    }
                                } finally {
                                    topic.release(); // By now the client has been served, or holds the topic itself.
                                }
                            },
                            link.channel().eventLoop());
                })
                .then(Mono.defer(serve));
    }
}
