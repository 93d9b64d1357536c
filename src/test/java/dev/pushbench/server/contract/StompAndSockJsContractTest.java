package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.assertProblem;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The endpoints that only the servlet engine has. They share their topics with all other routes. */
class StompAndSockJsContractTest extends Contract {
    private static final int LIMIT = 20_000;
    private static final String LISTED = "https://app.example";

    StompAndSockJsContractTest() {
        super("max-message-size=" + LIMIT + "B", "max-subscribers=3", "allowed-origins=" + LISTED);
    }

    @Override
    List<EngineName> engines() {
        return List.of(EngineName.SERVLET);
    }

    @AfterEach
    void theirSubscribersHaveLeftToo() {
        for (String transport : List.of("stomp", "sockjs")) {
            Service.eventually(() -> assertThat(meter("subscribers", transport)).isZero());
        }
    }

    private double meter(String name, String transport) {
        return service.meter(name + "{transport=\"" + transport + "\"}");
    }

    /** A WebSocket of texts, bare or in SockJS's frames. */
    private final class Session implements AutoCloseable {
        private final RawClient socket;
        private final boolean sockJs;

        Session(String endpoint, String query) throws IOException {
            sockJs = endpoint.endsWith("sockjs");
            socket = RawClient.webSocket(
                    service, endpoint + (sockJs ? "/000/" + Service.freshTopic() + "/websocket" : "") + query);
            if (sockJs) {
                assertThat(socket.readFrame().payload()).isEqualTo("o");
            }
        }

        void send(String text) throws IOException {
            String frame = sockJs ? JsonMapper.shared().writeValueAsString(List.of(text)) : text;
            socket.write(RawClient.frame(RawClient.TEXT, true, frame.getBytes(UTF_8)));
        }

        String next() throws IOException {
            String frame = new String(socket.readFrame().payload().getBytes(ISO_8859_1), UTF_8);
            return frame.startsWith("a[")
                    ? Service.json(frame.substring(1)).get(0).asString()
                    : frame;
        }

        /** The body of a STOMP message. */
        JsonNode nextMessage() throws IOException {
            String frame = next();
            assertThat(frame)
                    .startsWith("MESSAGE\n")
                    .contains("destination:/topic/" + topic)
                    .doesNotContain("Nanos");
            return Service.json(frame.substring(frame.indexOf("\n\n") + 2, frame.length() - 1));
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    private Session stomp(String endpoint) throws IOException {
        Session session = new Session(endpoint, "");
        session.send("CONNECT\naccept-version:1.2\nheart-beat:0,0\n\n\0");
        assertThat(session.next()).startsWith("CONNECTED");
        return session;
    }

    private String subscribe(int id) {
        return "SUBSCRIBE\nid:" + id + "\ndestination:/topic/" + topic + "\n\n\0";
    }

    private String send(String body) {
        return "SEND\ndestination:/topic/" + topic + "\ncontent-length:" + body.getBytes(UTF_8).length + "\n\n" + body
                + "\0";
    }

    @ParameterizedTest
    @ValueSource(strings = {"/stomp", "/stomp/sockjs"})
    void stompSharesItsTopicsAndKeepsTheirOrder(String endpoint) throws IOException {
        double delivered = meter("messages_delivered_total", "stomp");
        List<String> texts = new ArrayList<>(List.of("", "a\0b\n\n\"😀\"", "\1".repeat(LIMIT)));
        IntStream.range(0, 200).forEach(n -> texts.add("m" + n));
        try (Session session = stomp(endpoint);
                Subscriber other = Via.SSE.subscribe(service, topic, null)) {
            session.send(subscribe(0));
            for (String text : texts) {
                session.send(send(text));
            }
            for (String text : texts) {
                JsonNode message = session.nextMessage();
                assertThat(message.get("data").asString()).isEqualTo(text);
                other.expect(message.get("id").asString(), text);
            }
            String id = service.publish(topic, "by HTTP");
            assertThat(session.nextMessage().get("id").asString()).isEqualTo(id);
            assertThat(meter("messages_delivered_total", "stomp")).isEqualTo(delivered + texts.size() + 1);

            session.send("UNSUBSCRIBE\nid:0\n\n\0");
            Service.eventually(() -> assertThat(meter("subscribers", "stomp")).isZero());
        }
    }

    @Test
    void aRefusedStompFrameEndsTheSessionWithItsCause() throws IOException {
        Map<String, String> causes = Map.of(
                "SEND\ndestination:/queue/a\n\nx\0",
                "/topic/ and a topic's name",
                "SUBSCRIBE\nid:0\ndestination:/topic/*\n\n\0",
                "A topic name has",
                "BEGIN\ntransaction:1\n\n\0",
                "no transactions",
                subscribe(0) + subscribe(0),
                "an id of its own",
                subscribe(0) + subscribe(1) + subscribe(2) + subscribe(3),
                "pushbench.max-subscribers",
                send("x".repeat(LIMIT + 1)),
                "pushbench.max-message-size");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            try (Session session = stomp("/stomp")) {
                session.send(cause.getKey() + send("too late"));
                assertThat(session.next()).startsWith("ERROR").contains(cause.getValue());
                assertThat(session.socket.readCloseCode()).isEqualTo(1002);
            }
        }
        assertThat(service.head(topic)).endsWith("-0");
    }

    @Test
    void sockJsResumesPublishesAndAcknowledges() throws IOException {
        String old = service.publish(topic, "old");
        try (Session session = new Session(path("sockjs"), "?after=start&ack=true")) {
            assertThat(session.next()).isEqualTo("{\"notice\":\"ready\",\"cursor\":\"%s\"}", at(old, 0));
            assertThat(session.next()).isEqualTo("{\"id\":\"%s\",\"data\":\"old\"}", old);
            session.send("\1".repeat(LIMIT));
            assertThat(List.of(session.next(), session.next()))
                    .containsExactlyInAnyOrder(
                            "{\"notice\":\"ack\",\"id\":\"" + at(old, 2) + "\"}",
                            "{\"id\":\"" + at(old, 2) + "\",\"data\":\"" + "\\u0001".repeat(LIMIT) + "\"}");
            session.send("x".repeat(LIMIT + 1));
            assertThat(session.next()).startsWith("c[1009,").contains("pushbench.max-message-size");
        }
        assertThat(service.head(topic)).isEqualTo(at(old, 2));
    }

    @Test
    void sockJsFallsBackToHttpAlsoFromAListedOrigin() {
        HttpResponse<String> info = service.get(path("sockjs/info"), "Origin", LISTED);
        assertThat(info.body()).contains("\"websocket\":true");
        assertThat(info.headers().allValues("Access-Control-Allow-Origin")).containsExactly(LISTED);
        assertThat(info.headers().allValues("Access-Control-Allow-Credentials")).containsExactly("true");

        String session = path("sockjs/000/polling/");
        assertThat(service.post(session + "xhr", new byte[0], "Origin", LISTED).body())
                .isEqualTo("o\n");
        // Under Node.js, sockjs-client sends its bodies in chunks.
        var chunked =
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream("[\"hello\"]".getBytes(UTF_8)));
        assertThat(service.send(service.request(session + "xhr_send").POST(chunked))
                        .statusCode())
                .isEqualTo(204);
        StringBuilder replies = new StringBuilder();
        Service.eventually(() -> assertThat(replies.append(
                        service.post(session + "xhr", new byte[0]).body()))
                .contains("ready", "hello"));

        assertProblem(service.post(session + "xhr_send", new byte[200_000]), 413, "pushbench.max-message-size");
        service.post(session + "xhr_send", ("[\"" + "x".repeat(LIMIT + 1) + "\"]").getBytes(UTF_8));
        assertThat(service.head(topic)).endsWith("-1");
    }

    @Test
    void badSockJsRequestsAreProblems() {
        assertProblem(service.get("/topics/.a/sockjs/info"), 400, "topic name");
        assertProblem(service.get(path("sockjs/info?after=7")), 400, "after must be");
        assertProblem(service.get(path("sockjs/iframe.html")), 404, "another host");
        assertProblem(service.get("/stomp"), 400, "Upgrade");
    }

    @Test
    void anOfferOfCompressionIsDeclined() throws IOException {
        for (String path : List.of(path("ws"), "/stomp", path("sockjs/000/deflate/websocket"))) {
            try (RawClient client = new RawClient(service)) {
                assertThat(client.upgrade(path, "Sec-WebSocket-Extensions: permessage-deflate"))
                        .startsWith("HTTP/1.1 101")
                        .doesNotContain("deflate");
            }
        }
    }
}
