package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.server.config.Settings.EngineName;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What only WebTransport has. The other contract tests cover its streams as two more {@link Via}. */
class WebTransportContractTest extends Contract {

    private static final int LIMIT = 400_000;

    WebTransportContractTest() {
        super("max-message-size=" + LIMIT + "B", "max-subscribers=3", "allowed-origins=https://friend.example");
    }

    @Override
    List<EngineName> engines() {
        return List.of(EngineName.CURSOR);
    }

    @AfterEach
    void allMemoryIsGivenBack() {
        service.awaitEmptyBudget();
    }

    private WebTransportClient open(String query) {
        return new WebTransportClient(service).open(path("webtransport?" + query));
    }

    private WebTransportClient subscribe(String query) throws IOException {
        WebTransportClient client = open(query);
        client.awaitReady();
        return client;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream", "streams", "datagrams"})
    void eachWayCarriesMessagesAsItsNameSaysAndIsCounted(String delivery) throws IOException {
        double delivered = service.meter("messages_delivered_total", Via.WEBTRANSPORT);
        double sent = service.meter("bytes_sent_total", Via.WEBTRANSPORT);
        double received = service.meter("bytes_received_total", Via.WEBTRANSPORT);
        double left = service.disconnects("client");
        try (WebTransportClient client = subscribe("delivery=" + delivery)) {
            Set<Long> carriers = new HashSet<>();
            for (int i = 0; i < 3; i++) {
                String id = service.publish(topic, "a\nb");
                WebTransportClient.Arrival arrival = client.nextArrival();
                assertThat(arrival.text())
                        .isEqualTo(
                                "{\"id\":\"%s\",\"data\":\"a\\nb\"}%s", id, delivery.equals("datagrams") ? "" : "\n");
                carriers.add(arrival.stream());
            }
            long notices = client.notices().streamId();
            switch (delivery) {
                case "stream" -> assertThat(carriers).containsExactly(notices);
                case "streams" -> assertThat(carriers).hasSize(3).doesNotContain(notices, WebTransportClient.DATAGRAM);
                default -> assertThat(carriers).containsExactly(WebTransportClient.DATAGRAM);
            }
            assertThat(service.meter("subscribers", Via.WEBTRANSPORT)).isEqualTo(1);
        }
        assertThat(service.meter("messages_delivered_total", Via.WEBTRANSPORT)).isEqualTo(delivered + 3);
        assertThat(service.meter("bytes_sent_total", Via.WEBTRANSPORT) - sent).isBetween(1200.0, 20_000.0);
        assertThat(service.meter("bytes_received_total", Via.WEBTRANSPORT) - received)
                .isBetween(1200.0, 20_000.0);
        Service.eventually(() -> assertThat(service.disconnects("client")).isEqualTo(left + 1));
    }

    @Test
    void eachWayPublishesAndIsAcknowledged() throws IOException {
        try (WebTransportClient client = open("receive=false&ack=true");
                Subscriber other = Via.WS.subscribe(service, topic, null)) {
            QuicStreamChannel lines = client.twoWay();
            for (String text : List.of("", " a\nb\r\n\"\\ \0 😀 \u2028", "{\"notice\":\"ready\"}")) {
                for (Runnable way : List.<Runnable>of(
                        () -> WebTransportClient.write(lines, WebTransportClient.line(text)),
                        () -> client.sendStream(utf8(text)),
                        () -> client.sendDatagram(utf8(text)))) {
                    way.run();
                    JsonNode ack = client.next();
                    assertThat(ack.get("notice").asString()).isEqualTo("ack");
                    other.expect(ack.get("id").asString(), text);
                }
            }
            String largest = "\1".repeat(LIMIT);
            WebTransportClient.write(lines, WebTransportClient.line(largest));
            other.expect(client.next().get("id").asString(), largest);
            client.sendStream(utf8(largest));
            other.expect(client.next().get("id").asString(), largest);
        }
    }

    @Test
    void linesArePublishedInOrderAndTheLastNeedsNoLineBreak() throws IOException {
        try (WebTransportClient client = subscribe("")) {
            QuicStreamChannel lines = client.twoWay();
            WebTransportClient.write(
                    lines,
                    IntStream.rangeClosed(1, 3000)
                            .mapToObj(n -> "{ \"data\": \"m" + n + "\" }")
                            .collect(joining("\r\n\n")));
            WebTransportClient.finish(lines);
            for (int n = 1; n <= 3000; n++) {
                client.expect(at(client.readyCursor, n), "m" + n);
            }
        }
    }

    @Test
    void moreStreamsThanEitherSideAllowsAtOnceAllArrive() throws IOException {
        try (WebTransportClient client = subscribe("delivery=streams")) {
            for (int n = 1; n <= 600; n++) {
                Service.eventually(() -> assertThat(client.connection.peerAllowedStreams(QuicStreamType.UNIDIRECTIONAL))
                        .isPositive());
                client.sendStream(utf8("m" + n));
                client.expect(at(client.readyCursor, n), "m" + n);
            }
        }
        try (WebTransportClient late = subscribe("delivery=streams&after=start")) {
            for (int n = 1; n <= 600; n++) {
                late.expect(at(late.readyCursor, n), "m" + n);
            }
        }
    }

    @Test
    void aMessageTooLargeForADatagramIsNamedWithTheLimitAndOneAtTheLimitArrives() throws IOException {
        try (WebTransportClient client = subscribe("delivery=datagrams")) {
            double delivered = service.meter("messages_delivered_total", Via.WEBTRANSPORT);
            String id = service.publish(topic, "x".repeat(2000));
            int envelope = ("{\"id\":\"" + id + "\",\"data\":\"\"}").length();
            JsonNode notice = client.next();
            int limit = notice.get("limit").asInt();
            assertThat(limit).isBetween(1100, 1200);
            assertThat(notice)
                    .hasToString(
                            "{\"notice\":\"too-large\",\"id\":\"%s\",\"size\":%d,\"limit\":%d}",
                            id, envelope + 2000, limit);

            String fitting = "x".repeat(limit - envelope);
            client.expect(service.publish(topic, fitting), fitting);
            service.publish(topic, fitting + "x");
            assertThat(client.next().get("size").asInt()).isEqualTo(limit + 1);
            assertThat(service.meter("messages_delivered_total", Via.WEBTRANSPORT))
                    .isEqualTo(delivered + 1);
        }
    }

    /** Only what fits the first congestion window is in flight, and so lost, while the client hears nothing. */
    @Test
    void theServiceItselfDropsNoDatagramWhileTheNetworkIsBlocked() throws IOException {
        int count = 6000;
        try (WebTransportClient client = subscribe("delivery=datagrams");
                JdkWebSocket publisher = new JdkWebSocket(service, path("ws?receive=false"))) {
            client.deaf = true;
            IntStream.range(0, count).forEach(n -> publisher.send("x".repeat(100)));
            Service.eventually(() -> assertThat(service.head(topic)).endsWith("-" + count));
            client.deaf = false;
            Service.eventually(() -> assertThat(client.arrivals)
                    .anyMatch(arrival -> arrival.text().contains("-" + count + "\"")));
            assertThat(client.arrivals).hasSizeBetween(count - 600, count - 1);
        }
    }

    @Test
    void datagramsResumeAndAreToldOfAGapOnTheStream() throws IOException {
        String id = service.publish(topic, "kept");
        try (WebTransportClient client = open("delivery=datagrams&after=other-1")) {
            assertThat(List.of(client.nextArrival(), client.nextArrival(), client.nextArrival()))
                    .extracting(
                            arrival -> arrival.stream() == WebTransportClient.DATAGRAM,
                            arrival -> arrival.text().strip())
                    .containsExactlyInAnyOrder(
                            tuple(false, "{\"notice\":\"ready\",\"cursor\":\"other-1\"}"),
                            tuple(false, "{\"notice\":\"gap\",\"reason\":\"reset\",\"cursor\":\"" + at(id, 0) + "\"}"),
                            tuple(true, "{\"id\":\"" + id + "\",\"data\":\"kept\"}"));
        }
    }

    @Test
    void theEchoAnswersInTheWayThatItWasAsked() {
        try (WebTransportClient client = new WebTransportClient(service).open("/echo/webtransport")) {
            client.sendDatagram(utf8("ping"));
            assertThat(client.nextArrival())
                    .isEqualTo(new WebTransportClient.Arrival(WebTransportClient.DATAGRAM, "ping"));
            client.sendStream(utf8("y".repeat(LIMIT)));
            assertThat(client.nextArrival().text()).isEqualTo("y".repeat(LIMIT));

            StringBuilder echoed = new StringBuilder();
            CompletableFuture<String> whole = new CompletableFuture<>();
            QuicStreamChannel stream = client.twoWay(new SimpleChannelInboundHandler<ByteBuf>() {
                @Override
                protected void channelRead0(ChannelHandlerContext ctx, ByteBuf bytes) {
                    echoed.append(bytes.toString(UTF_8));
                }

                @Override
                public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                    whole.complete(echoed.toString());
                }
            });
            String text =
                    IntStream.range(0, 300_000).mapToObj(Integer::toString).collect(joining());
            WebTransportClient.write(stream, text);
            WebTransportClient.finish(stream);
            assertThat(WebTransportClient.await(whole).equals(text)).isTrue();

            client.sendDatagram(new byte[1300]);
            client.expectClosed(1009, "not 1300");
        }
    }

    @Test
    void badMessagesEndTheSessionAndNothingAfterThemIsPublished() {
        String good = WebTransportClient.line("good");
        assertEnds(client -> client.sendStream(new byte[] {(byte) 0xff}), 1007, "UTF-8", "bad-input");
        assertEnds(client -> client.sendDatagram(new byte[] {(byte) 0xc3}), 1007, "UTF-8", "bad-input");
        assertEnds(
                client -> WebTransportClient.write(client.twoWay(), "{\"data\":\"\\ud800\"}\n" + good),
                1007,
                "UTF-8",
                "bad-input");
        assertEnds(
                client -> WebTransportClient.write(client.twoWay(), "hello\n" + good), 1007, "\"data\"", "bad-input");
        assertEnds(client -> client.oneWay(new byte[LIMIT + 1]), 1009, "pushbench.max-message-size", "too-large");
        assertEnds(
                client -> WebTransportClient.write(
                        client.twoWay(), WebTransportClient.line("x".repeat(LIMIT + 1)) + good),
                1009,
                "pushbench.max-message-size",
                "too-large");
        assertThat(service.head(topic)).endsWith("-0");
    }

    private void assertEnds(Consumer<WebTransportClient> deed, int code, String reason, String counted) {
        double before = service.disconnects(counted);
        try (WebTransportClient client = open("receive=false")) {
            deed.accept(client);
            client.expectClosed(code, reason);
            WebTransportClient.await(client.connection.closeFuture());
        }
        Service.eventually(() -> assertThat(service.disconnects(counted)).isEqualTo(before + 1));
    }

    @Test
    void aStreamThatIsResetPublishesNothingAndTheSessionGoesOn() throws IOException {
        try (WebTransportClient client = subscribe("")) {
            QuicStreamChannel stream = client.oneWay(utf8("half"));
            Service.eventually(
                    () -> assertThat(service.budget("used_bytes", "inbound")).isPositive());
            stream.shutdownOutput(1);
            service.awaitEmptyBudget();
            client.sendStream(utf8("whole"));
            client.expect(at(client.readyCursor, 1), "whole");
        }
    }

    @Test
    void aClientThatEndsItsSessionLosesItsConnectionToo() throws IOException {
        try (WebTransportClient client = subscribe("")) {
            client.endSession();
            WebTransportClient.await(client.connection.closeFuture());
            service.awaitSubscribers(Via.WEBTRANSPORT, 0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/topics/.hidden/webtransport, 400, topic name",
        "/topics/a/b/webtransport, 400, topic name",
        "/topics/t/webtransport?after=7, 400, after must be",
        "/topics/t/webtransport?after=%zz, 400, percent sign",
        "/topics/t/webtransport?delivery=post, 400, delivery must be",
        "/topics/t/webtransport?ack=1, 400, ack must be",
        "/topics/webtransport, 404, nothing at",
        "/actuator/health, 404, nothing at"
    })
    void badRequestsAreRefusedWithTheCause(String path, int status, String detail) {
        try (WebTransportClient client = new WebTransportClient(service)) {
            assertRefused(client.ask(path), status, detail);
        }
    }

    static void assertRefused(WebTransportClient.Answer answer, int status, String detail) {
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.headers().get("content-type")).hasToString("application/problem+json");
        assertThat(Service.json(new String(WebTransportClient.await(answer.body()), UTF_8))
                        .get("detail")
                        .asString())
                .contains(detail);
    }

    @Test
    void seatsAreSharedWithOtherTransportsAndAConnectionHasOneSession() throws IOException {
        try (WebTransportClient first = subscribe("");
                WebTransportClient second = open("receive=false");
                Subscriber third = Via.WS.subscribe(service, topic, null);
                WebTransportClient fourth = new WebTransportClient(service)) {
            WebTransportClient.Answer full = fourth.ask(path("webtransport"));
            assertRefused(full, 503, "pushbench.max-subscribers");
            assertThat(full.headers().contains("retry-after")).isTrue();
            assertRefused(first.ask(path("webtransport")), 429, "one session");
            second.sendDatagram(utf8("still there"));
            first.expect(at(third.readyCursor, 1), "still there");
        }
    }

    @Test
    void aClientWithoutTheMeansForItsWishIsToldSo() {
        try (WebTransportClient client =
                new WebTransportClient(service, codec -> codec.initialMaxStreamsUnidirectional(1))) {
            assertRefused(client.ask(path("webtransport")), 400, "no one-way stream");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:PORT, 200",
        "http://localhost:PORT, 200",
        "https://friend.example, 200",
        "http://localhost:1, 403",
        "http://localhost.example:PORT, 403",
        "https://other.example, 403",
        "null, 403"
    })
    void onlyTheServicesOwnPagesAndListedOriginsGetIn(String origin, int status) {
        try (WebTransportClient client = new WebTransportClient(service)) {
            assertThat(client.ask(path("webtransport"), "origin", origin.replace("PORT", "" + service.port))
                            .status())
                    .isEqualTo(status);
        }
    }
}
