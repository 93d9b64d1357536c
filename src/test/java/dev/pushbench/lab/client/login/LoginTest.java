package dev.pushbench.lab.client.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.RawConnection.Request;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import java.io.EOFException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LoginTest extends ClientFixture {
    private static final String TICKET = "{url: /ticket, method: POST, save: {t: {from-json: t}}}";

    private Request answer(int status, String body, String... headers) throws IOException {
        RawConnection step = accept();
        Request request = step.request();
        step.reply(status, body, headers);
        return request;
    }

    private Request ticket(String value) throws IOException {
        return answer(200, "{\"t\":\"" + value + "\"}");
    }

    /** Lets a subscriber in, and then breaks its connection. */
    private Request admitAndDrop(Transport transport) throws Exception {
        try (RawConnection connection = accept()) {
            Request request = switch (transport) {
                case WS -> connection.upgrade();
                case SSE -> connection.stream();
                default -> {
                    Request poll = connection.request();
                    connection.reply(204, "");
                    assertThat(connection.request().line()).isEqualTo(poll.line());
                    connection.reply(500, "");
                    yield poll;
                }
            };
            assertThat(next()).isIn("open", "back");
            return request;
        } finally {
            assertThat(next()).startsWith("broke");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"WS", "SSE", "LONG_POLL", "POLL"})
    void eachConnectionMakesTheStepsAgainButForThoseMadeOnce(Transport transport) throws Exception {
        target(
                "",
                "before: [{url: /login, form: {a: b}, once: true, save: {who: {from-header: X-Who}}}, " + TICKET + "]",
                "headers: {X-Who: '${saved.who}', X-Ticket: '${saved.t}'}",
                transport.label() + ": {url: '/in?t=${saved.t}'"
                        + (transport == Transport.LONG_POLL ? ", answers-at-once: true}" : "}"));
        subscribe(transport);

        Request login = answer(200, "", "X-Who: alice", "Set-Cookie: s=1");
        assertThat(login.line() + " " + login.body()).isEqualTo("POST /login a=b");
        assertThat(login.headers()).doesNotContainKeys("x-who", "x-ticket");
        for (String value : List.of("one", "two")) {
            assertThat(ticket(value + " &").headers())
                    .containsEntry("x-who", "alice")
                    .containsEntry("content-length", "0")
                    .doesNotContainKey("x-ticket");
            Request request = admitAndDrop(transport);
            assertThat(request.line()).isEqualTo("GET /in?t=" + value + "%20%26");
            assertThat(request.headers()).containsEntry("cookie", "s=1").containsEntry("x-ticket", value + " &");
        }
    }

    @Test
    void aStepThatFailsOnAReconnectIsTriedAgain() throws Exception {
        target("", "before: " + TICKET, "ws: /in?t=${saved.t}");
        subscribe(Transport.WS);
        ticket("first");
        admitAndDrop(Transport.WS);

        answer(503, "<h1>first is spent</h1>");
        expect("still away: before step 1 (POST /ticket): the server answered 503 (<h1>*** is spent</h1>)");
        ticket("second");

        assertThat(accept().upgrade().line()).isEqualTo("GET /in?t=second");
        expect("back");
        assertThat(site.steps().entries())
                .extracting(step -> step.micros().getTotalCount() + " " + step.failed())
                .containsExactly("2 1");
    }

    @Test
    void aMissingValueIsNamedAndTheOthersAreHidden() throws IOException {
        target("", "before: {url: '/x?k=1', save: {a: {from-json: a}, b: {from-json: list.1}}}");
        subscribe(Transport.SSE);

        answer(200, "{\"a\":\"se\\/cret\",\"list\":[1]}");

        expect(
                "failed: before step 1 (GET /x): the server answered 200 with no value to save as 'b' ({\"a\":\"***\",\"list\":[1]})");
    }

    @Test
    void aTranscriptHidesAValueThatSpansChunksAndShowsWhatFollowsALongReply() throws Exception {
        target("", "before: [" + TICKET + ", /long]", "ws: /in/${saved.t}");
        List<String> lines = new ArrayList<>();
        Transcript transcript = new Transcript(target.secrets(), lines::add);
        clients = new Clients(site, 1, loop, this, transcript);
        subscribe(Transport.WS);
        RawConnection step = accept();
        step.request();

        step.write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
        step.chunk("{\"t\":\"first-");
        step.chunk("half\"}");
        step.chunk("");
        answer(200, "", Collections.nCopies(200, "X-A: b").toArray(String[]::new));
        accept().upgrade();
        expect("open");
        transcript.stop();

        assertThat(lines)
                .containsSubsequence(
                        "* before step 1 (POST /ticket)", "< {\"t\":\"***\"}", "... and more", "> GET /in/***");
    }

    @Test
    void aValueMayBeTooLong() throws IOException {
        target("", "before: " + TICKET);
        subscribe(Transport.SSE);

        ticket("x".repeat(ValueReader.LONGEST + 1));

        assertThat(next())
                .contains("200 with more than 65,536 characters to save as 't'")
                .doesNotContain("xxxx");
    }

    @Test
    void aValueCannotAddAHeader() throws IOException {
        target("", "before: " + TICKET, "sse: {url: /in, headers: {X-T: '${saved.t}'}}");
        subscribe(Transport.SSE);

        ticket("a\\r\\nX-Other: b");

        expect("failed: " + ErrorText.UNFIT_HEADER);
    }

    @Test
    void aStepThatGetsNoAnswerNamesItself() throws IOException {
        target("", "before: /slow");
        Site hasty = new Site(target, Variables.NONE, ClientOptions.once(Duration.ofSeconds(1)));
        clients = new Clients(hasty, 1, loop, traffic, this, null);

        subscribe(Transport.WS);

        expect("failed: before step 1 (GET /slow): no answer within 1 s");
    }

    @Test
    void aSharedStepServesAllClientsEvenIfTheOneThatMadeItLeaves() throws Exception {
        target(
                "",
                "before: {url: /token, shared: true, save: {t: {from-json: t}}}",
                "headers: {X-Client: '${client}'}",
                "ws: /in?t=${saved.t}");
        Connection first = subscribe(Transport.WS);
        RawConnection step = accept();
        assertThat(step.request().headers()).doesNotContainKey("x-client");
        try (Loops others = new Loops(1)) {
            EventLoop otherLoop = others.next();
            Connection second = new Clients(site.forAnotherShard(), 2, otherLoop, traffic, this, null)
                    .subscriber(Transport.WS.traits(), "news", this, Duration.ZERO, 0);
            otherLoop.submit(second::open).sync();
            loop.submit(first::close).sync();

            step.reply(200, "{\"t\":\"for-all\"}", "Set-Cookie: s=1");

            Request request = accept().upgrade();
            assertThat(request.line()).isEqualTo("GET /in?t=for-all");
            assertThat(request.headers()).containsEntry("cookie", "s=1").containsEntry("x-client", "2");
        }
    }

    @Test
    void twoConnectionsOfAClientEachHaveATicket() throws Exception {
        target("", "before: " + TICKET, "ws: {url: '/in', open: [{expect: go}, {send: '${saved.t}'}]}");
        subscribe(Transport.WS);
        ticket("first");
        RawConnection socket = accept();
        socket.upgrade();
        subscribe(Transport.WS);
        ticket("second");
        accept().upgrade();

        socket.frame(RawConnection.TEXT, "go");

        assertThat(socket.frame().payload()).isEqualTo("first");
    }

    @Test
    void aClientThatLeavesEndsItsStep() throws IOException {
        target("", "before: " + TICKET);
        Connection connection = subscribe(Transport.SSE);
        RawConnection step = accept();
        step.request();

        loop.execute(connection::close);

        assertThatThrownBy(step.in::readByte).isInstanceOfAny(EOFException.class, SocketException.class);
    }

    @Test
    void aValueThatComesJustAfterItsClientLeftIsHiddenToo() throws Exception {
        target("", "before: " + TICKET);
        Connection connection = subscribe(Transport.SSE);
        RawConnection step = accept();
        step.request();
        loop.submit(connection::close).sync();

        step.reply(200, "{\"t\":\"unspent\"}");

        await().until(() -> target.secrets().hide("unspent").equals("***"));
    }

    @Test
    void aPublisherLogsInAgainWhenItsTokenHasRunOut() throws IOException {
        target("", "before: " + TICKET, "publish: {http: {url: /say, json: {t: '${saved.t}', m: '${message}'}}}");
        Sender sender = open(clients.publisher(Transport.SSE.traits(), "news", this));
        ticket("first");
        expect("open");
        RawConnection connection = accept();
        publish(sender, "a", 0);
        assertThat(connection.request().body()).isEqualTo("{\"t\":\"first\",\"m\":\"a\"}");

        connection.reply(401, "first has run out");
        expect("refused: the server answered 401 (*** has run out)");
        ticket("second");
        await().until(() -> loop.submit(sender::isReady).get());
        publish(sender, "b", 1);

        assertThat(connection.request().body()).isEqualTo("{\"t\":\"second\",\"m\":\"b\"}");
    }

    @Test
    void aSubscriberPublishesByHttpWithWhatItsSocketSaved() throws Exception {
        target(
                "",
                "ws: {url: /in, open: {expect: '^0', save: {sid: {from-json: sid}}}}",
                "publish: {http: '/say/${saved.sid}'}");
        subscribe(Transport.WS);
        Sender sender = publisher();
        publish(sender, "early", 0);
        assertThat(next()).startsWith("refused: ${saved.sid} has no value");
        RawConnection socket = accept();
        socket.upgrade();

        socket.frame(RawConnection.TEXT, "0{\"sid\":\"abcd\"}");
        expect("0{\"sid\":\"abcd\"}", "open");
        publish(sender, "late", 1);

        assertThat(accept().request().line()).isEqualTo("POST /say/abcd");
    }

    @Test
    void aFrameWithoutItsValueEndsTheOpening() throws Exception {
        target("", "ws: {url: /in, open: {expect: hello, save: {sid: {from-pattern: 'sid=(.+)'}}}}");
        subscribe(Transport.WS);
        RawConnection socket = accept();
        socket.upgrade();

        socket.frame(RawConnection.TEXT, "hello");

        expect("hello", "failed: opening step 1 got a frame with no value to save as 'sid' (hello)");
    }

    @Test
    void credentialsDoNotFollowARedirectToAnotherOrigin() throws IOException {
        ServerSocket other = listen();
        String location = "Location: http://127.0.0.1:" + other.getLocalPort() + "/elsewhere";
        target("", "before: {url: /login, headers: {X-Who: alice}, form: {pin: 1234}}");

        subscribe(Transport.SSE);
        answer(307, "", location);
        assertThat(next())
                .startsWith("failed: before step 1 (POST /login): the server redirected to")
                .contains("holds a secret");

        subscribe(Transport.SSE);
        answer(303, "", location, "Set-Cookie: s=1");
        Request followed = accept(other).request();
        assertThat(followed.line() + followed.body()).isEqualTo("GET /elsewhere");
        assertThat(followed.headers()).doesNotContainKeys("x-who", "cookie");
    }

    @Test
    void aSavedValueInTheBodyOfAStreamDoesNotFollowEither() throws IOException {
        target("", "before: " + TICKET, "sse: {url: /in, json: {t: '${saved.t}'}}");
        subscribe(Transport.SSE);
        ticket("7");

        answer(307, "", "Location: http://127.0.0.1:" + listen().getLocalPort());

        assertThat(next()).contains("another origin, and the request's body holds a secret");
    }

    /** The other name leads to this test's own port too, so a broken guard reaches nothing else. */
    @ParameterizedTest
    @CsvSource({
        "${saved.t}, http://localhost:PORT/in",
        "${saved.t}, //localhost:PORT/in",
        "ws://${saved.t}/in, localhost:PORT"
    })
    void aSavedUrlLeadsOnlyToAHostThatTheUserNamed(String route, String value) throws IOException {
        target("", "before: " + TICKET, "ws: " + route);
        subscribe(Transport.WS);

        ticket(value.replace("PORT", "" + server.getLocalPort()));

        assertThat(next()).startsWith("failed: a saved url leads to localhost, a host that the lab was not given");
    }

    @Test
    void aSavedUrlAtAnotherOriginGetsOnlyTheHeadersOfItsRoute() throws Exception {
        ServerSocket other = listen();
        target(
                "",
                "before: " + TICKET,
                "redirect-hosts: localhost",
                "headers: {X-File: a}",
                "ws: {url: '${saved.t}', headers: {X-Route: b}}");
        subscribe(Transport.WS);

        ticket("ws://localhost:" + other.getLocalPort() + "/in?x=1");

        Request request = accept(other).upgrade();
        assertThat(request.line()).isEqualTo("GET /in?x=1");
        assertThat(request.headers()).containsKey("x-route").doesNotContainKey("x-file");
    }

    @Test
    void aSavedPathStartsAtTheServersRoot() throws Exception {
        target("", "url: http://127.0.0.1:PORT/app", "before: " + TICKET, "ws: ${saved.t}");
        subscribe(Transport.WS);

        assertThat(ticket("/app/in").line()).isEqualTo("POST /app/ticket");

        assertThat(accept().upgrade().line()).isEqualTo("GET /app/in");
    }
}
