package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.RawConnection.Frame;
import dev.pushbench.lab.client.RawConnection.Request;
import dev.pushbench.lab.plan.Transport;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a target file can have a client put on the wire. */
class RequestsAndFramesTest extends ClientFixture {
    private static final int BINARY = 0x82;

    private void say(Sender sender, String message) {
        loop.execute(() -> {
            sender.send(message.getBytes(UTF_8), 0);
            sender.flush();
        });
    }

    @Test
    void aBinarySocketSendsNothingAsText() throws Exception {
        target("", "ws: {url: /in, binary: true, open: {send: hello}}", "publish: {ws: '${message}'}");
        Sender sender = open(clients.publisher(Transport.WS.traits(), "news", this));
        RawConnection socket = accept();
        socket.upgrade();
        expect("open");

        say(sender, "abc");

        assertThat(List.of(socket.frame(), socket.frame()))
                .containsExactly(new Frame(BINARY, "hello"), new Frame(BINARY, "abc"));
    }

    @Test
    void bytesAndTextGoOutInOneBinaryFrame() throws Exception {
        target(
                "",
                "ws: {url: /in, open: [{send: hello}, {send: !!binary AP8=}]}",
                "publish: {ws: {send: [!!binary gA==, 'é ${seq} ${length} ${message}', !!binary /g==]}}");
        Sender sender = open(clients.publisher(Transport.WS.traits(), "news", this));
        RawConnection socket = accept();
        socket.upgrade();
        expect("open");

        say(sender, "abc");
        say(sender, "defgh");

        assertThat(List.of(socket.frame(), socket.frame(), socket.frame(), socket.frame()))
                .containsExactly(
                        new Frame(RawConnection.TEXT, "hello"),
                        new Frame(BINARY, "\0\377"),
                        new Frame(BINARY, "\200\303\251 1 3 abc\376"),
                        new Frame(BINARY, "\200\303\251 2 5 defgh\376"));
    }

    @Test
    void aVariableHasOneValueInARequestAndANewOneInTheNext() throws IOException {
        target(
                "",
                "publish: {http: {url: '/say/${seq}', headers: {X-Id: '${uuid}'}, body: '${seq} ${uuid} ${now} ${message}'}}");
        Sender sender = publisher();
        RawConnection connection = accept();
        Set<UUID> ids = new HashSet<>();

        for (int seq = 1; seq <= 2; seq++) {
            long start = System.currentTimeMillis();
            publish(sender, "m", seq);
            Request request = connection.request();
            String[] words = request.body().split(" ", -1);
            assertThat(request.line()).isEqualTo("POST /say/" + seq);
            assertThat(words).startsWith("" + seq, request.headers().get("x-id"));
            assertThat(Long.parseLong(words[2])).isBetween(start, System.currentTimeMillis());
            assertThat(ids.add(UUID.fromString(words[1]))).isTrue();
            connection.reply(204, "");
            expect("acknowledged " + seq);
        }
    }

    @Test
    void anEventStreamSendsItsBodyAgainAfterARedirectAndOnAReconnect() throws IOException {
        target("", "sse: {url: /events, json: {room: '${topic}'}}");
        subscribe(Transport.SSE);
        RawConnection moved = accept();
        moved.request();
        moved.reply(307, "", "Location: /moved");

        RawConnection first = accept();
        Request redirected = first.stream();
        first.chunk("id: 5\ndata: a\n\n");
        first.chunk("");
        Request again = accept().stream();

        expect("open", "a");
        assertThat(List.of(redirected, again))
                .extracting(request -> request.line() + " " + request.body())
                .containsExactly("POST /moved {\"room\":\"news\"}", "POST /events {\"room\":\"news\"}");
        assertThat(again.headers())
                .containsEntry("content-type", "application/json")
                .containsEntry("accept", "text/event-stream")
                .containsEntry("last-event-id", "5");
    }

    @Test
    void aListedStatusMeansNothingNewAndAnyOtherIsABreak() throws IOException {
        target(
                "",
                "long-poll: {url: '/wait?n=${seq}', empty-status: [503], cursor: {from-json: items.1.id, to-query: after}}");
        subscribe(Transport.LONG_POLL);
        RawConnection connection = accept();
        String items = "{\"items\":[{\"id\":[1]},{\"id\":2}]}";

        assertThat(connection.request().line()).isEqualTo("GET /wait?n=1");
        connection.reply(200, items);
        connection.request();
        connection.reply(503, "timed out");
        assertThat(connection.request().line()).isEqualTo("GET /wait?n=3&after=2");
        connection.reply(502, "");

        expect("open", items, "broke: the server answered 502");
    }
}
