package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Core tier: publishes that are sent again. */
class IdempotencyContractTest extends Contract {
    private HttpResponse<String> post(String to, String text, String key) {
        return service.post("/topics/" + to + "/messages", text.getBytes(UTF_8), "Idempotency-Key", key);
    }

    private String publish(String to, String text, String key) {
        return Service.json(post(to, text, key).body()).get("id").asString();
    }

    @Test
    void aRepeatedKeyGetsTheFirstIdAndPublishesNothing() throws IOException {
        double before = service.meter("messages_published_total");
        String id = publish(topic, "first", "a \"key\" {1}");
        assertThat(publish(topic, "another body", "a \"key\" {1}")).isEqualTo(id);
        assertThat(publish(topic, "second", "k".repeat(255))).isEqualTo(at(id, 2));
        assertThat(service.meter("messages_published_total")).isEqualTo(before + 2);
        try (Subscriber subscriber = Via.POLL.subscribe(service, topic, "start")) {
            subscriber.expect(id, "first");
            subscriber.expect(at(id, 2), "second");
        }
    }

    @Test
    void aKeyBelongsToItsTopic() {
        String other = Service.freshTopic();
        publish(topic, "x", "same");
        assertThat(publish(other, "x", "same")).isEqualTo(service.head(other)).endsWith("-1");
    }

    @Test
    void anEmptyOrOverlongKeyIsRefused() {
        for (String key : List.of("", "k".repeat(256))) {
            Service.assertProblem(post(topic, "x", key), 400, "Idempotency-Key");
        }
        assertThat(service.head(topic)).endsWith("-0");
    }
}
