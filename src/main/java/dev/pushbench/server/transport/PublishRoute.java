package dev.pushbench.server.transport;

import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Publisher;
import io.netty.buffer.ByteBufUtil;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code POST /topics/{topic}/messages}. */
@Component
final class PublishRoute {
    private final Publisher publisher;
    private final MessageRules rules;

    PublishRoute(Publisher publisher, MessageRules rules) {
        this.publisher = publisher;
        this.rules = rules;
    }

    Mono<Void> handle(Call call) {
        String topicName = call.topicName();
        String key = call.idempotencyKey();
        return call.readBody(rules)
                .flatMap(body -> call.await(publisher.publish(topicName, body, key)))
                .flatMap(id -> call.reply(
                        MediaType.APPLICATION_JSON_VALUE,
                        ByteBufUtil.writeAscii(call.link().channel().alloc(), Publisher.reply(id))));
    }
}
