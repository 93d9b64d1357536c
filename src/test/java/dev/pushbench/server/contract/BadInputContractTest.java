package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Core tier: what is refused, how, and that none of it is published. */
class BadInputContractTest extends Contract {
    private static final int LIMIT = 1000;

    BadInputContractTest() {
        super("max-message-size=" + LIMIT + "B", "max-subscribers=3");
    }

    private void assertNothingPublished() {
        assertThat(service.head(topic)).endsWith("-0");
    }

    @ParameterizedTest
    @EnumSource(names = {"WS", "SSE", "LONG_POLL", "POLL"})
    void badNamesAndCursorsAreRefused(Via via) {
        for (String name : List.of("", ".hidden", "a%20b", "a;b=c", "a%2Fb", "a/b", "%C3%A9", "x".repeat(129))) {
            assertProblem(service.get("/topics/" + name + "/" + via.path), 400, "topic name");
            assertProblem(service.post("/topics/" + name + "/messages", new byte[1]), 400, "topic name");
        }
        for (String cursor : List.of("", "7", "ABC-1", "a-", "-1", "a--1", "a-1%0A", "a-" + "1".repeat(19))) {
            assertProblem(service.get(path(via.path + "?after=" + cursor)), 400, "after must be");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "poll?limit=0,limit",
        "poll?limit=10001,limit",
        "long-poll?limit=x,limit",
        "poll?limit,limit",
        "long-poll?timeout=-1,timeout",
        "long-poll?timeout=121,timeout",
        "long-poll?timeout=1.5,timeout",
        "long-poll?timeout=99999999999,timeout",
        "ws?receive=no,receive",
        "ws?ack=1,ack",
        "ws,Upgrade"
    })
    void aBadParameterIsNamed(String request, String named) {
        assertProblem(service.get(path(request)), 400, named);
    }

    @Test
    void theExtremesOfEachRangeAreAccepted() {
        for (String path : List.of(
                path("poll?limit=1"),
                path("long-poll?limit=10000&timeout=120"),
                "/topics/-._" + "x".repeat(125) + "/poll")) {
            assertThat(service.get(path).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void otherMistakesAreProblemsToo() throws IOException {
        assertProblem(service.get("/nowhere"), 404, "/nowhere");
        assertProblem(service.post("/actuator/gc", new byte[0]), 404, "/actuator/gc");
        assertProblem(service.get(path("messages")), 405, "POST");
        assertProblem(service.get(path("sse"), "Last-Event-ID", "start"), 400, "Last-Event-ID");
        try (RawClient client = new RawClient(service)) {
            assertThat(client.upgrade(path("ws?after=bad"))).startsWith("HTTP/1.1 400");
        }
        try (RawClient client = new RawClient(service)) {
            client.get(path("ws"), "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 99");
            assertThat(client.readThrough("}")).startsWith("HTTP/1.1 426");
            client.get(path("ws"), "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13");
            assertThat(client.readThrough("}")).startsWith("HTTP/1.1 400").contains("Sec-WebSocket-Key");
        }
        try (RawClient client = new RawClient(service)) {
            client.get(path("ws"), "Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: a2V5");
            assertThat(client.readThrough("}")).startsWith("HTTP/1.1 400").contains("Connection: Upgrade");
            service.awaitSubscribers(Via.WS, 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "61c3", "c080", "eda080", "f4908080", "80"})
    void textThatIsNotUtf8IsRefused(String hex) throws IOException {
        byte[] bytes = HexFormat.of().parseHex(hex);
        assertProblem(service.post(path("messages"), bytes), 400, "UTF-8");
        assertClosed(1007, "bad-input", RawClient.frame(RawClient.TEXT, true, bytes));
    }

    @Test
    void binaryAndMalformedFramesAreRefused() throws IOException {
        assertClosed(1003, "bad-input", RawClient.frame(RawClient.BINARY, true, new byte[1]));
        assertClosed(1002, "bad-input", RawClient.frame(RawClient.CONTINUATION, true, new byte[1]));
    }

    @Test
    void aMessageOverTheLimitIsRefusedWholeOrInPieces() throws IOException {
        byte[] over = new byte[LIMIT + 1];
        assertProblem(service.post(path("messages"), over), 413, "pushbench.max-message-size");
        assertProblem(service.post("/echo", over), 413, "pushbench.max-message-size");
        var chunked = HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[500_000]));
        assertProblem(service.send(service.request(path("messages")).POST(chunked)), 413, "pushbench.max-message-size");
        assertClosed(1009, "too-large", RawClient.frame(RawClient.TEXT, true, over));
        assertClosed(1009, "too-large", RawClient.frame(RawClient.TEXT, true, new byte[3_000_000]));
        assertClosed(
                1009,
                "too-large",
                RawClient.frame(RawClient.TEXT, false, new byte[LIMIT]),
                RawClient.frame(RawClient.CONTINUATION, true, new byte[1]));
    }

    @Test
    void theLimitCountsBytesBeforeEscaping() throws IOException {
        String text = "\0".repeat(LIMIT);
        try (JdkWebSocket socket = new JdkWebSocket(service, path("ws"))) {
            socket.awaitReady().expect(service.publish(topic, text), text);
            socket.send(text);
            socket.expect(at(socket.readyCursor, 2), text);
        }
    }

    /** A good frame follows in the same write, and must not be published either. */
    private void assertClosed(int code, String reason, byte[]... frames) throws IOException {
        double before = service.disconnects(reason);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Stream.of(frames).forEach(bytes::writeBytes);
        bytes.writeBytes(RawClient.frame(RawClient.TEXT, true, new byte[] {'x'}));
        try (RawClient client = RawClient.webSocket(service, path("ws"))) {
            client.write(bytes.toByteArray());
            assertThat(client.readCloseCode()).isEqualTo(code);
        }
        Service.eventually(() -> assertThat(service.disconnects(reason)).isEqualTo(before + 1));
        assertNothingPublished();
    }

    @Test
    void aBodyThatIsCutShortIsNotPublished() throws IOException {
        try (RawClient client = new RawClient(service)) {
            client.write("POST " + path("messages")
                    + " HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n");
            assertThat(client.readThrough("\r\n\r\n")).startsWith("HTTP/1.1 100");
            client.write("half");
        }
        assertThat(service.publish(topic, "whole")).endsWith("-1");
    }

    @Test
    void subscribersBeyondTheLimitAreTurnedAwayUntilOneLeaves() throws IOException {
        String head = service.head(topic);
        try (RawClient parked = new RawClient(service);
                Subscriber events = Via.SSE.subscribe(service, topic, null)) {
            parked.get(path("long-poll?after=" + head));
            service.awaitSubscribers(Via.LONG_POLL, 1);
            try (RawClient publisher = RawClient.webSocket(service, path("ws?receive=false"));
                    RawClient refused = new RawClient(service)) {
                assertThat(refused.upgrade(path("ws")))
                        .startsWith("HTTP/1.1 503")
                        .contains("Retry-After: ");
                HttpResponse<String> poll = service.get(path("long-poll?after=" + head));
                assertProblem(poll, 503, "pushbench.max-subscribers");
                assertThat(poll.headers().firstValue("Retry-After")).isPresent();
                HttpResponse<String> busy = service.get(path("sse"));
                assertThat(busy.statusCode()).isEqualTo(200);
                assertThat(busy.body()).matches("retry:\\d+\nevent:busy\ndata:.*pushbench.max-subscribers.*\n\n");
                assertThat(service.get(path("poll?after=" + head)).statusCode()).isEqualTo(200);
                publisher.send(RawClient.TEXT, "still served");
                events.expect(at(head, 1), "still served");
            }
            service.awaitSubscribers(Via.WS, 0);
            Via.WS.subscribe(service, topic, null).close();
        }
    }
}
