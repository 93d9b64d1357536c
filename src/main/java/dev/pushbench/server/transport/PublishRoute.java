package dev.pushbench.server.transport;

import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import io.netty.buffer.ByteBufUtil;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code POST /topics/{topic}/messages}. */
@Component
final class PublishRoute {
    private final Topics topics;
    private final MessageRules rules;

    PublishRoute(Topics topics, MessageRules rules) {
        this.topics = topics;
        this.rules = rules;
    }

    Mono<Void> handle(Call call) {
        String topicName = call.topicName();
        return rules.readBody(call).flatMap(body -> {
            String json = "{\"id\":\"" + publish(topicName, body).id() + "\"}";
            return call.reply(
                    MediaType.APPLICATION_JSON_VALUE,
                    ByteBufUtil.writeAscii(call.link().channel().alloc(), json));
        });
    }

    private Message publish(String topicName, byte[] body) {
        if (!MessageRules.isUtf8(body)) {
            throw Refusal.badRequest(MessageRules.NOT_UTF8);
        }
        Topic topic = topics.acquire(topicName);
        try {
            return topic.publish(body);
        } finally {
            topic.release();
        }
    }
}
