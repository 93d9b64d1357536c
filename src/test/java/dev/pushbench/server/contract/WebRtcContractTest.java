package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Contract.at;
import static dev.pushbench.server.contract.Service.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.rtc.Isolation;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.Reliability;
import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What only data channels have. The other contract tests cover them as one more {@link Via}. */
class WebRtcContractTest {
    private static EmbeddedService service;
    private String topic;

    @BeforeAll
    static void start() {
        Isolation.assume();
        service = EmbeddedService.start(
                EngineName.CURSOR,
                "max-message-size=100KB",
                "retention.messages=5",
                "allowed-origins=https://a.example");
    }

    @BeforeEach
    void chooseTopic() {
        topic = Service.freshTopic();
    }

    @AfterEach
    void everySessionHasEnded() {
        service.awaitSubscribers(Via.WEBRTC, 0);
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.close();
        }
    }

    private String path(String query) {
        return "/topics/" + topic + "/webrtc" + query;
    }

    private DataChannel through(UdpRelay relay, Service to, Reliability reliability) throws IOException {
        DataChannel channel = new DataChannel(reliability);
        channel.connect(DataChannel.post(to, path(""), channel.offer), relay::divert)
                .awaitReady();
        return channel;
    }

    @Test
    void anAnswerNamesASessionThatDeleteEnds() {
        double left = service.disconnects("client");
        try (DataChannel channel = new DataChannel()) {
            HttpResponse<String> answer = service.post(
                    path(""),
                    channel.offer.getBytes(UTF_8),
                    "Content-Type",
                    "Application/SDP; charset=utf-8",
                    "Origin",
                    "https://a.example");
            channel.connect(answer, UnaryOperator.identity());
            assertThat(answer.headers().firstValue("Content-Type")).hasValue("application/sdp");
            assertThat(answer.headers()
                            .firstValue("Access-Control-Expose-Headers")
                            .orElseThrow())
                    .contains("Location");
            assertThat(channel.location).startsWith(path("/"));
            assertProblem(service.get(channel.location), 405, "DELETE");
            assertProblem(delete(channel.location.replace(topic + "/", "other/")), 404, "session");
            assertThat(service.meter("subscribers", Via.WEBRTC)).isEqualTo(1);

            assertThat(delete(channel.location).statusCode()).isEqualTo(204);

            assertThat(channel.ending).succeedsWithin(Service.PATIENCE).isEqualTo(Peer.Ending.CLOSED);
            assertProblem(delete(channel.location), 404, "session");
        }
        assertThat(service.disconnects("client")).isEqualTo(left + 1);
    }

    private static HttpResponse<String> delete(String path) {
        return service.send(service.request(path).DELETE());
    }

    @Test
    void aChannelPublishesInOrderAndIsCounted() throws IOException {
        List<String> texts = List.of("", "😀 \"a\"\n\0", "x".repeat(100 * 1024));
        double delivered = service.meter("messages_delivered_total", Via.WEBRTC);
        double bytes = service.meter("bytes_received_total", Via.WEBRTC);
        try (DataChannel subscriber = new DataChannel().connect(service, path(""));
                DataChannel publisher = new DataChannel().connect(service, path("?receive=false&ack=true"))) {
            String start = subscriber.awaitReady().readyCursor;
            texts.forEach(publisher::send);
            for (int n = 1; n <= texts.size(); n++) {
                assertThat(publisher.next()).hasToString("{\"notice\":\"ack\",\"id\":\"%s\"}", at(start, n));
                subscriber.expect(at(start, n), texts.get(n - 1));
            }
        }
        assertThat(service.meter("messages_delivered_total", Via.WEBRTC)).isEqualTo(delivered + 3);
        assertThat(service.meter("bytes_received_total", Via.WEBRTC) - bytes).isBetween(102_400.0, 110_000.0);
    }

    @Test
    void aRefusedMessageClosesTheChannelAndNothingAfterItIsPublished() throws IOException {
        assertRefused(channel -> channel.send("x".repeat(100 * 1024 + 1)), 1009, "max-message-size", "too-large");
        assertRefused(channel -> channel.send(new byte[] {-1}), 1007, "UTF-8", "bad-input");
        assertRefused(channel -> channel.sendBinary(new byte[] {'x'}), 1003, "only text", "bad-input");
    }

    private void assertRefused(Consumer<DataChannel> offence, int code, String text, String reason) throws IOException {
        double before = service.disconnects(reason);
        try (DataChannel channel = new DataChannel().connect(service, path("?receive=false"))) {
            offence.accept(channel);
            channel.send("after");
            channel.expectClosed(code, text);
        }
        assertThat(service.disconnects(reason)).isEqualTo(before + 1);
        assertThat(service.head(topic)).endsWith("-0");
    }

    @Test
    void aMessageOverTheNegotiatedSizeComesInPartsBetweenItsNeighbours() throws IOException {
        List<String> texts = List.of("before", "é😀\1\"漢\\".repeat(3000), "after");
        List<String> ids =
                texts.stream().map(text -> service.publish(topic, text)).toList();
        try (DataChannel channel = new DataChannel()) {
            String offer = channel.offer.replace("max-message-size:262144", "max-message-size:1024");
            channel.connect(DataChannel.post(service, path("?after=start"), offer), UnaryOperator.identity())
                    .awaitReady();
            for (int i = 0; i < texts.size(); i++) {
                channel.expect(ids.get(i), texts.get(i));
            }
            assertThat(channel.largestSeen).isBetween(900, 1024);
        }
    }

    @Test
    void aClientThatHidesBehindAnMdnsNameConnects() throws IOException {
        try (DataChannel channel = new DataChannel()) {
            String offer = channel.offer + "a=candidate:1 1 udp 2113937151 0a1b2c3d.local 50000 typ host\r\n";
            channel.connect(DataChannel.post(service, path(""), offer), UnaryOperator.identity())
                    .awaitReady();
            channel.expect(service.publish(topic, "hello"), "hello");
        }
    }

    @Test
    void aBadOfferIsRefusedWithItsCause() {
        try (DataChannel channel = new DataChannel()) {
            String offer = channel.offer;
            Map.of(
                            "",
                            "createDataChannel",
                            offer + "m=audio 9 UDP/TLS/RTP/SAVPF 0\r\n",
                            "no audio",
                            offer.replace("size:262144", "size:100"),
                            "max-message-size",
                            offer.replaceAll("a=fingerprint.*\r\n", ""),
                            "fingerprint",
                            offer.replace("UDP/DTLS/SCTP", "TCP/MSRP"),
                            "offer",
                            offer.replace("v=0", "v=0\r\n" + "%s%n\0é😀".repeat(2000)),
                            "refused")
                    .forEach((bad, cause) -> assertProblem(DataChannel.post(service, path(""), bad), 400, cause));
            assertProblem(DataChannel.post(service, path("?after=7"), offer), 400, "after must be");
            assertProblem(DataChannel.post(service, path("?ack=1"), offer), 400, "ack");
            assertProblem(DataChannel.post(service, "/topics/.a/webrtc", offer), 400, "topic name");
            assertProblem(DataChannel.post(service, path(""), offer + " ".repeat(65_536)), 413, "65536");
            assertProblem(service.post(path(""), offer.getBytes(UTF_8)), 415, "application/sdp");
        }
    }

    @Test
    void aClientThatTakesNothingFallsBehindInTheLogAndGetsAGap() throws IOException {
        int total = 40;
        try (UdpRelay relay = new UdpRelay();
                DataChannel slow = through(relay, service, Reliability.RELIABLE)) {
            double delivered = service.meter("messages_delivered_total", Via.WEBRTC);
            relay.losing = true;
            IntStream.range(0, total).forEach(i -> service.publish(topic, "x".repeat(30_000)));
            assertThat(service.meter("messages_delivered_total", Via.WEBRTC) - delivered)
                    .as("messages handed to the channel")
                    .isLessThan(8);
            relay.losing = false;

            int gaps = 0;
            for (long n = 0; n < total; ) {
                JsonNode next = slow.next();
                gaps += next.has("missed") ? 1 : 0;
                n += next.path("missed").asLong(1);
                assertThat(next.get(next.has("missed") ? "cursor" : "id").asString())
                        .isEqualTo(at(slow.readyCursor, n));
            }
            assertThat(gaps).isPositive();
        }
    }

    @Test
    void anUnreliableChannelDoesNotSendALostMessageAgain() throws IOException {
        try (UdpRelay relay = new UdpRelay();
                DataChannel channel = through(relay, service, Reliability.UNRELIABLE)) {
            relay.losing = true;
            service.publish(topic, "x".repeat(3000));
            Service.eventually(() -> assertThat(relay.lost).hasValueGreaterThanOrEqualTo(3));
            relay.losing = false;
            channel.expect(service.publish(topic, "second"), "second");
            channel.expect(service.publish(topic, "third"), "third");
        }
    }

    @Test
    void aStalledChannelIsClosedAndAHealthyOneIsToldOfTheShutdown() throws IOException {
        try (EmbeddedService strict = EmbeddedService.start(EngineName.CURSOR, "stall-timeout=1s");
                UdpRelay relay = new UdpRelay();
                DataChannel healthy = new DataChannel().connect(strict, path("?receive=false"));
                DataChannel stuck = through(relay, strict, Reliability.RELIABLE)) {
            relay.losing = true;
            strict.publish(topic, "x".repeat(500_000));
            assertThat(stuck.ending).succeedsWithin(Service.PATIENCE);
            assertThat(strict.disconnects("stalled")).isEqualTo(1);

            strict.shutDown();
            healthy.expectClosed(1001, "shutting down");
        }
    }

    @Test
    void anOfferThatNeverConnectsHoldsItsPlaceUntilItExpires() {
        try (EmbeddedService small = EmbeddedService.start(
                        EngineName.CURSOR,
                        "webrtc.connect-timeout=2s",
                        "webrtc.max-peers=1",
                        "webrtc.ports=20000-20099");
                DataChannel silent = new DataChannel()) {
            assertThat(DataChannel.post(small, path(""), silent.offer).body()).containsPattern(" 200\\d\\d typ host");
            assertProblem(DataChannel.post(small, path(""), silent.offer), 503, "pushbench.webrtc.max-peers");

            small.awaitSubscribers(Via.WEBRTC, 0);

            assertThat(small.disconnects("stalled")).isEqualTo(1);
            Service.eventually(() -> assertThat(
                            DataChannel.post(small, path(""), silent.offer).statusCode())
                    .isEqualTo(201));
        }
    }
}
