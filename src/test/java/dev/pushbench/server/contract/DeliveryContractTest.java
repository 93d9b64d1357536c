package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Core tier: live delivery with the default settings. */
class DeliveryContractTest extends Contract {
    private static final int TWO_MEGABYTES = 2 * 1024 * 1024;
    private static final List<String> AWKWARD = List.of(
            "",
            " leading and trailing ",
            "a\nb\r\nc\rd\n\n",
            "\"quoted\" \\ \\n \\u0041",
            "\0\1\37\177\t\b\f",
            "😀 é 漢 \u2028 \ufeff \uffff",
            "data: x\n\nevent: gap",
            "{\"notice\":\"ready\"}",
            "a=1&b=%zz+c");

    @ParameterizedTest
    @EnumSource
    void textArrivesExactlyAsPublished(Via via) throws IOException {
        try (Subscriber subscriber = via.subscribe(service, topic, null);
                JdkWebSocket publisher = new JdkWebSocket(service, path("ws?receive=false&ack=true"))) {
            for (String text : AWKWARD) {
                subscriber.expect(service.publish(topic, text), text);
                publisher.send(text);
                subscriber.expect(publisher.next().get("id").asString(), text);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void everySizeAroundAFramingBoundaryArrives(Via via) throws IOException {
        try (Subscriber subscriber = via.subscribe(service, topic, null)) {
            int envelope = ("{\"id\":\"" + subscriber.readyCursor + "\",\"data\":\"\"}").length();
            for (int json : new int[] {125, 126, 127, 65_535, 65_536, 65_537}) {
                String text = "x".repeat(json - envelope);
                subscriber.expect(service.publish(topic, text), text);
            }
            String largest = "\n".repeat(TWO_MEGABYTES);
            subscriber.expect(service.publish(topic, largest), largest);
        }
    }

    @ParameterizedTest
    @EnumSource
    void deliveryStartsAtTheHeadAndKeepsToItsTopic(Via via) throws IOException {
        String old = service.publish(topic, "old");
        try (Subscriber subscriber = via.subscribe(service, topic, null)) {
            assertThat(subscriber.readyCursor).isEqualTo(old).matches("[a-z0-9]+-1");
            service.publish(Service.freshTopic(), "elsewhere");
            service.publish(topic, "new");
            subscriber.expect(at(old, 2), "new");
        }
    }

    @Test
    void concurrentPublishersGiveEverySubscriberOneOrder() throws IOException {
        int publishers = 4;
        int each = 150;
        List<Subscriber> subscribers = new ArrayList<>();
        for (Via via : Via.usable(service)) {
            subscribers.add(via.subscribe(service, topic, null));
            subscribers.add(via.subscribe(service, topic, null));
        }
        ExecutorService threads = Executors.newFixedThreadPool(publishers);
        List<CompletableFuture<Void>> publishing = IntStream.range(0, publishers)
                .mapToObj(p -> CompletableFuture.runAsync(() -> publishSeries(p, each), threads))
                .toList();
        Set<List<String>> orders = new HashSet<>();
        for (Subscriber subscriber : subscribers) {
            try (subscriber) {
                List<String> order = new ArrayList<>();
                for (int n = 1; n <= publishers * each; n++) {
                    JsonNode message = subscriber.next();
                    assertThat(message.get("id").asString()).isEqualTo(at(subscriber.readyCursor, n));
                    order.add(message.get("data").asString());
                }
                orders.add(order);
            }
        }
        publishing.forEach(CompletableFuture::join);
        threads.shutdown();
        assertThat(orders).hasSize(1);
        for (int p = 0; p < publishers; p++) {
            String prefix = p + ":";
            assertThat(orders.iterator().next().stream().filter(text -> text.startsWith(prefix)))
                    .containsExactlyElementsOf(
                            IntStream.range(0, each).mapToObj(i -> prefix + i).toList());
        }
    }

    private void publishSeries(int publisher, int count) {
        if (publisher == 0) {
            IntStream.range(0, count).forEach(i -> service.publish(topic, "0:" + i));
            return;
        }
        try (JdkWebSocket socket = new JdkWebSocket(service, path("ws?receive=false&ack=true"))) {
            IntStream.range(0, count).forEach(i -> socket.send(publisher + ":" + i));
            for (int i = 0; i < count; i++) {
                assertThat(socket.next().get("notice").asString()).isEqualTo("ack");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aSweepLongerThanOneSliceReachesEveryoneWhileOthersLeave() throws IOException {
        List<RawClient> clients = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            clients.add(RawClient.webSocket(service, path("ws")));
        }
        service.publish(topic, "first");
        for (int i = 0; i < 50; i++) {
            clients.remove(i * 9).close();
        }
        service.publish(topic, "second");
        for (RawClient client : clients) {
            try (client) {
                assertThat(client.readFrame().payload()).contains("ready");
                assertThat(client.readFrame().payload()).contains("first");
                assertThat(client.readFrame().payload()).contains("second");
            }
        }
    }

    @Test
    void aSenderGetsItsOwnMessagesAndItsAcksInOrder() throws IOException {
        try (JdkWebSocket socket = new JdkWebSocket(service, path("ws?ack=true"))) {
            String start = socket.awaitReady().readyCursor;
            IntStream.rangeClosed(1, 20).forEach(n -> socket.send("m" + n));
            List<String> acks = new ArrayList<>();
            List<String> copies = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                JsonNode frame = socket.next();
                (frame.has("data") ? copies : acks).add(frame.get("id").asString());
            }
            assertThat(acks)
                    .isEqualTo(copies)
                    .isEqualTo(IntStream.rangeClosed(1, 20)
                            .mapToObj(n -> at(start, n))
                            .toList());
        }
    }

    @Test
    void compressionIsGrantedOnlyAsFarAsItIsSet() throws IOException {
        try (RawClient client = new RawClient(service)) {
            String head = client.upgrade(path("ws"), "Sec-WebSocket-Extensions: permessage-deflate");

            assertThat(head.contains("permessage-deflate")).isEqualTo(service.wiring.compresses());
            assertThat(head.contains("server_no_context_takeover"))
                    .isEqualTo(service.wiring.compression().equals("message"));
        }
    }

    @Test
    void aPublishOnlySocketIsSentNothingUnasked() throws IOException {
        try (RawClient publisher = RawClient.webSocket(service, path("ws?receive=false"));
                Subscriber subscriber = Via.WS.subscribe(service, topic, null)) {
            publisher.send(RawClient.TEXT, "hello");
            subscriber.expect(at(subscriber.readyCursor, 1), "hello");
            publisher.send(RawClient.PING, "there?");
            assertThat(publisher.readFrame()).isEqualTo(new RawClient.Frame(RawClient.PONG, "there?"));
        }
    }

    @Test
    void fragmentsAreJoinedEvenInsideACharacter() throws IOException {
        byte[] emoji = "😀".getBytes(UTF_8);
        try (RawClient publisher = RawClient.webSocket(service, path("ws?receive=false"));
                Subscriber subscriber = Via.SSE.subscribe(service, topic, null)) {
            publisher.write(RawClient.frame(RawClient.TEXT, false, Arrays.copyOfRange(emoji, 0, 1)));
            publisher.send(RawClient.PING, "");
            publisher.write(RawClient.frame(RawClient.CONTINUATION, true, Arrays.copyOfRange(emoji, 1, 4)));
            subscriber.expect(at(subscriber.readyCursor, 1), "😀");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"application/x-www-form-urlencoded", "multipart/form-data", "text/plain; charset=utf-16", "?"})
    void theContentTypeOfAPublishIsIgnored(String contentType) throws IOException {
        String id = Service.json(service.post(path("messages"), "é=%&".getBytes(UTF_8), "Content-Type", contentType)
                        .body())
                .get("id")
                .asString();
        try (Subscriber subscriber = Via.POLL.subscribe(service, topic, "start")) {
            subscriber.expect(id, "é=%&");
        }
    }

    @Test
    void aParkedPollAnswersOnAPublish() {
        var reply = service.sendAsync(service.request(path("long-poll?timeout=120&after=" + service.head(topic))));
        service.awaitSubscribers(Via.LONG_POLL, 1);
        String id = service.publish(topic, "hello");
        assertThat(reply.join().body())
                .isEqualTo("{\"cursor\":\"%s\",\"messages\":[{\"id\":\"%s\",\"data\":\"hello\"}]}", id, id);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aParkedPollAnswersEmptyAfterItsTimeout(int seconds) {
        String head = service.head(topic);
        long start = System.nanoTime();
        HttpResponse<String> reply = service.get(path("long-poll?timeout=" + seconds + "&after=" + head));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(seconds));
        assertThat(reply.body()).isEqualTo("{\"cursor\":\"%s\",\"messages\":[]}", head);
        assertThat(reply.headers().firstValue("Cache-Control")).hasValue("no-store");
    }

    @Test
    void anEventStreamTellsProxiesNotToHoldIt() throws IOException {
        try (EventSource events = new EventSource(service, path("sse"))) {
            assertThat(events.headers.firstValue("Content-Type").orElseThrow()).startsWith("text/event-stream");
            assertThat(events.headers.firstValue("Cache-Control")).hasValue("no-store");
            assertThat(events.headers.firstValue("X-Accel-Buffering")).hasValue("no");
        }
    }

    @Test
    void anEventStreamOverHttp10HasNoChunks() throws IOException {
        try (RawClient client = new RawClient(service)) {
            client.write("GET " + path("sse") + " HTTP/1.0\r\n\r\n");
            client.readThrough("\r\n\r\n");
            assertThat(client.readThrough("\n\n")).startsWith("id:").contains("event:ready");
            String id = service.publish(topic, "x");
            assertThat(client.readThrough("\n\n").replace("data: ", "data:"))
                    .isEqualTo("id:%s\ndata:{\"id\":\"%s\",\"data\":\"x\"}\n\n", id, id);
        }
    }

    @Test
    void echoReturnsTextAndBinary() throws IOException {
        byte[] binary = {0, -1, -2, 10};
        var request = service.request("/echo").POST(HttpRequest.BodyPublishers.ofByteArray(binary));
        assertThat(service.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                        .join()
                        .body())
                .isEqualTo(binary);
        assertThat(service.post("/echo", new byte[0]).body()).isEmpty();
        try (RawClient socket = RawClient.webSocket(service, "/echo/ws")) {
            for (var frame : List.of(
                    new RawClient.Frame(RawClient.TEXT, "hi"), new RawClient.Frame(RawClient.BINARY, "\0\377"))) {
                socket.send(frame.opcode(), frame.payload());
                assertThat(socket.readFrame()).isEqualTo(frame);
            }
            socket.send(RawClient.CLOSE, "\3\350");
            assertThat(socket.readCloseCode()).isEqualTo(1000);
        }
    }
}
