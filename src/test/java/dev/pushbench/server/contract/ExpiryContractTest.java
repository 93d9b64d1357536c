package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Resume tier: what time takes away, and the limit on topics that only time lifts. */
class ExpiryContractTest extends Contract {
    ExpiryContractTest() {
        super("max-topics=1", "topic-expiry=300ms", "retention.age=200ms");
    }

    @Test
    void aTopicInUseOutlivesItsMessagesAndAnUnusedOneIsForgotten() throws IOException {
        String id;
        try (JdkWebSocket publisher = new JdkWebSocket(service, path("ws?receive=false&ack=true"))) {
            publisher.send("soon gone");
            id = publisher.next().get("id").asString();
            Service.eventually(() -> assertThat(service.meter("retained_bytes")).isZero());
            Awaitility.await()
                    .during(Duration.ofMillis(600))
                    .atMost(Service.PATIENCE)
                    .untilAsserted(() -> assertProblem(service.get("/topics/other/poll"), 503, "pushbench.max-topics"));
            assertProblem(service.post("/topics/other/messages", new byte[1]), 503, "pushbench.max-topics");
            assertThat(service.get("/topics/other/sse").body()).contains("event:busy", "pushbench.max-topics");
            for (Via via : Via.usable(service)) {
                try (Subscriber late = via.subscribe(service, topic, at(id, 0))) {
                    assertThat(late.next())
                            .hasToString(
                                    "{\"notice\":\"gap\",\"reason\":\"expired\",\"missed\":1,\"cursor\":\"%s\"}", id);
                }
            }
        }
        Service.eventually(
                () -> assertThat(service.get("/topics/other/poll").statusCode()).isEqualTo(200));
        Service.eventually(
                () -> assertThat(service.get(path("poll?after=" + id)).body())
                        .contains("\"reason\":\"reset\"")
                        .doesNotContain(at(id, 0)));
    }
}
