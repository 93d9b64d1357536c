package dev.pushbench.server.transport;

import dev.pushbench.server.store.Publish;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import io.netty.buffer.ByteBufUtil;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code POST /topics/{topic}/messages}. */
@Component
final class PublishRoute {
    private final Topics topics;
    private final Store store;
    private final MessageRules rules;

    PublishRoute(Topics topics, Store store, MessageRules rules) {
        this.topics = topics;
        this.store = store;
        this.rules = rules;
    }

    Mono<Void> handle(Call call) {
        String topicName = call.topicName();
        String key = call.idempotencyKey();
        return rules.readBody(call)
                .flatMap(body -> call.await(publish(topicName, body, key)))
                .flatMap(id -> call.reply(
                        MediaType.APPLICATION_JSON_VALUE,
                        ByteBufUtil.writeAscii(call.link().channel().alloc(), "{\"id\":\"" + id + "\"}")));
    }

    private CompletableFuture<String> publish(String topicName, byte[] body, @Nullable String key) {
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
}
