package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Resume tier, for engines that keep history: cursors, replay and paging. */
class ResumeContractTest extends Contract {
    @ParameterizedTest
    @EnumSource
    void resumingManyTimesUnderLoadLosesAndRepeatsNothing(Via via) throws IOException {
        String start = service.head(topic);
        AtomicLong consumed = new AtomicLong();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> load =
                CompletableFuture.runAsync(() -> publishAheadOf(consumed, done), task -> new Thread(task).start());
        try {
            Random random = new Random(7);
            // A data channel takes a hundred times as long to open, and QUIC ten times.
            for (int round = 0; round < (via == Via.WEBRTC ? 6 : via.isWebTransport() ? 15 : 100); round++) {
                String cursor = at(start, consumed.get());
                try (Subscriber subscriber = via.subscribe(service, topic, cursor)) {
                    assertThat(subscriber.readyCursor).isEqualTo(cursor);
                    for (int left = random.nextInt(25); left >= 0; left--) {
                        long n = consumed.incrementAndGet();
                        subscriber.expect(at(start, n), "m" + n);
                    }
                }
            }
        } finally {
            done.set(true);
            load.join();
        }
    }

    /** Stays only a little ahead, so that most resumptions cross from history into live delivery. */
    private void publishAheadOf(AtomicLong consumed, AtomicBoolean done) {
        try (JdkWebSocket publisher = new JdkWebSocket(service, path("ws?receive=false"))) {
            for (long n = 1; !done.get(); ) {
                if (n <= consumed.get() + 8) {
                    publisher.send("m" + n++);
                } else {
                    LockSupport.parkNanos(100_000);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBacklogOfManyWritesIsReplayedWithoutAFurtherPublish(Via via) throws IOException {
        String text = "x".repeat(50_000);
        List<String> ids =
                Stream.generate(() -> service.publish(topic, text)).limit(40).toList();
        try (Subscriber subscriber = via.subscribe(service, topic, "start")) {
            for (String id : ids) {
                subscriber.expect(id, text);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCursorFromElsewhereOrTheFutureIsReset(Via via) throws IOException {
        String id = service.publish(topic, "only");
        for (String cursor : List.of("other-1", at(id, 2), at(id, 999_999_999_999_999_999L))) {
            try (Subscriber subscriber = via.subscribe(service, topic, cursor)) {
                assertThat(subscriber.readyCursor).isEqualTo(cursor);
                assertThat(subscriber.next())
                        .hasToString("{\"notice\":\"gap\",\"reason\":\"reset\",\"cursor\":\"%s\"}", at(id, 0));
                subscriber.expect(id, "only");
            }
        }
    }

    @Test
    void lastEventIdWinsOverAfterUnlessItIsEmpty() throws IOException {
        String first = service.publish(topic, "first");
        String second = service.publish(topic, "second");
        try (EventSource resumed = new EventSource(service, path("sse?after=start"), "Last-Event-ID", first);
                EventSource fresh = new EventSource(service, path("sse?after=start"), "Last-Event-ID", "")) {
            resumed.awaitReady().expect(second, "second");
            fresh.awaitReady().expect(first, "first");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"poll", "long-poll"})
    void aPollIsCappedByLimitAndSizeAndCanBeRepeated(String route) {
        String id = service.publish(topic, "x".repeat(600_000));
        service.publish(topic, "y".repeat(600_000));
        service.publish(topic, "z");
        String limited = service.get(path(route + "?after=start&limit=1")).body();
        assertThat(Service.json(limited).get("cursor").asString()).isEqualTo(id);
        assertThat(service.get(path(route + "?after=start&limit=1")).body()).isEqualTo(limited);
        JsonNode full = Service.json(service.get(path(route + "?after=start")).body());
        assertThat(full.get("messages")).hasSize(2);
        assertThat(full.get("cursor").asString()).isEqualTo(at(id, 2));
    }

    @Test
    void parkedPollsWithDifferentLimitsEachKeepToTheirOwn() throws IOException {
        String head = service.head(topic);
        List<Integer> limits = List.of(5, 5, 5, 1, 1, 1);
        var replies = limits.stream()
                .map(limit -> service.sendAsync(service.request(path("long-poll?after=" + head + "&limit=" + limit))))
                .toList();
        service.awaitSubscribers(Via.LONG_POLL, limits.size());
        try (RawClient publisher = RawClient.webSocket(service, path("ws?receive=false"))) {
            publisher.write(new String(RawClient.frame(RawClient.TEXT, true, new byte[] {'x'}), ISO_8859_1).repeat(10));
            for (int i = 0; i < limits.size(); i++) {
                assertThat(Service.json(replies.get(i).join().body()).get("messages"))
                        .hasSizeBetween(1, limits.get(i));
            }
        }
    }
}
