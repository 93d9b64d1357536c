package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Resume tier: what subscribers are told when history has gone. */
class GapContractTest extends Contract {
    GapContractTest() {
        super("retention.messages=5", "retention.size=200KB", "retention.total-size=500KB");
    }

    private static String expired(long missed, String cursor) {
        return "{\"notice\":\"gap\",\"reason\":\"expired\",\"missed\":" + missed + ",\"cursor\":\"" + cursor + "\"}";
    }

    @ParameterizedTest
    @EnumSource
    void expiredMessagesAreCountedExactly(Via via) throws IOException {
        String first = service.publish(topic, "m1");
        IntStream.rangeClosed(2, 12).forEach(n -> service.publish(topic, "m" + n));
        double gaps = service.meter("gaps_total{reason=\"expired\"}");
        try (Subscriber behind = via.subscribe(service, topic, first);
                Subscriber justInTime = via.subscribe(service, topic, at(first, 7));
                Subscriber fromStart = via.subscribe(service, topic, "start")) {
            assertThat(behind.next()).hasToString(expired(6, at(first, 7)));
            for (Subscriber subscriber : List.of(behind, justInTime, fromStart)) {
                subscriber.expect(at(first, 8), "m8");
            }
        }
        assertThat(service.meter("gaps_total{reason=\"expired\"}")).isEqualTo(gaps + 1);
    }

    @Test
    void aMessageLargerThanAllHistoryIsKeptAlone() throws IOException {
        String first = service.publish(topic, "small");
        String huge = "x".repeat(600_000);
        service.publish(topic, huge);
        try (Subscriber subscriber = Via.POLL.subscribe(service, topic, at(first, 0))) {
            assertThat(subscriber.next()).hasToString(expired(1, first));
            subscriber.expect(at(first, 2), huge);
        }
        service.publish(topic, "makes room for the other tests");
    }

    @Test
    void busyTopicsTogetherPushOutTheOldestHistory() throws IOException {
        String first = service.publish(topic, "old");
        service.publish(topic, "newest");
        List<String> others = Stream.generate(Service::freshTopic).limit(4).toList();
        for (String other : others) {
            IntStream.range(0, 4).forEach(i -> service.publish(other, "x".repeat(45_000)));
        }
        assertThat(service.meter("retained_bytes")).isBetween(400_000.0, 500.0 * 1024);
        try (Subscriber subscriber = Via.POLL.subscribe(service, topic, at(first, 0))) {
            assertThat(subscriber.next()).hasToString(expired(1, first));
            subscriber.expect(at(first, 2), "newest");
        }
        others.forEach(other -> IntStream.range(0, 5).forEach(i -> service.publish(other, "")));
    }

    @Test
    void aReaderThatPausesGetsEachMessageOrAGapInItsPlace() throws IOException {
        int total = 100;
        try (RawClient slow = RawClient.webSocket(service, path("ws"))) {
            String start =
                    Service.json(slow.readFrame().payload()).get("cursor").asString();
            IntStream.range(0, total).forEach(i -> service.publish(topic, "x".repeat(30_000)));
            int gaps = 0;
            for (long n = 0; n < total; ) {
                JsonNode next = Service.json(slow.readFrame().payload());
                boolean gap = next.has("notice");
                gaps += gap ? 1 : 0;
                n += gap ? next.get("missed").asLong() : 1;
                assertThat(next.get(gap ? "cursor" : "id").asString()).isEqualTo(at(start, n));
            }
            assertThat(gaps > 0)
                    .as("only the reactor engine buffers for a slow client")
                    .isEqualTo(engine != EngineName.REACTOR);
        }
    }
}
