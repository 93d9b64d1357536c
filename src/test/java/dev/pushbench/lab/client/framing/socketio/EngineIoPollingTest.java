package dev.pushbench.lab.client.framing.socketio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.FramingFixture;
import dev.pushbench.lab.plan.Transport;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Long polling and the upgrade, request by request. */
class EngineIoPollingTest extends FramingFixture {
    private static final String PUBLISH = "publish: {socket-io: {emit: [a, '${message}']}}";
    private static final String UPGRADES = ",\"upgrades\":[\"websocket\"]";
    private static final String SESSION = "/\\?EIO=4&transport=polling&t=\\w+&sid=s%2F1";

    private RawConnection gets;
    private RawConnection posts;

    private Sender client(Transport transport) throws IOException {
        target("", transport.label() + ": {url: /, socket-io: {upgrade: true}}", PUBLISH, "sse: /");
        return open(clients.twoWay(transport.traits(), "news", this, this).orElseThrow());
    }

    private void handshake(String more) throws IOException {
        gets = accept();
        assertThat(gets.request().line()).matches("GET /\\?EIO=4&transport=polling&t=\\w+");
        gets.reply(200, SocketIoCodecTest.handshake(600_000, more), "Set-Cookie: node=2");
    }

    private void expectPoll() throws IOException {
        RawConnection.Request poll = gets.request();
        assertThat(poll.line()).matches("GET " + SESSION);
        assertThat(poll.headers()).containsEntry("cookie", "node=2");
    }

    private void expectPost(String body) throws IOException {
        RawConnection.Request post = posts.request();
        assertThat(post.line()).matches("POST " + SESSION);
        assertThat(post.body()).isEqualTo(body);
    }

    private void expectNoMorePolls() {
        assertThatThrownBy(gets.in::readByte).isInstanceOfAny(EOFException.class, SocketException.class);
    }

    private void connect() throws IOException {
        posts = accept();
        expectPost("40");
        posts.reply(200, "ok");
        expectPoll();
        gets.reply(200, "40{}");
        expectPoll();
    }

    private Sender polling() throws IOException {
        target("", "long-poll: {url: /, socket-io: /}", "ws: {url: /, socket-io: /}", PUBLISH);
        Sender client = open(
                clients.twoWay(Transport.LONG_POLL.traits(), "news", this, this).orElseThrow());
        handshake(",\"maxPayload\":25");
        connect();
        expect("open");
        return client;
    }

    @Test
    void aReplyGivesEachOfItsPackets() throws IOException {
        polling();

        gets.reply(200, "42[\"a\",1]\0362\036451-[\"a\",2]\036bYnl0ZXM=");

        expect("1", "2", "bytes");
        expectPost("3");
    }

    @Test
    void oneRequestAtATimeCarriesAsMuchAsTheServerTakes() throws Exception {
        Sender client = polling();

        publish(client, "1", 1);
        expectPost("42[\"a\",\"1\"]");
        List.of("2", "3", "4").forEach(message -> publish(client, message, 2));
        assertThat(isReady(client)).isTrue();
        posts.reply(200, "ok");
        expectPost("42[\"a\",\"2\"]\03642[\"a\",\"3\"]");
        loop.submit(client::close).sync();
        posts.reply(200, "ok");
        expectPost("42[\"a\",\"4\"]\03641\0361");
        posts.reply(200, "ok");

        expectNoMorePolls();
        assertThat(events).isEmpty();
    }

    @Test
    void aSessionThatTheServerHasForgottenIsOpenedAnew() throws IOException {
        polling();

        gets.reply(400, "Session ID unknown");
        expect("broke: the server answered 400 (Session ID unknown)");
        handshake("");
        connect();

        expect("back");
    }

    @Test
    void theUpgradeWaitsForTheLastPollAndLosesNothing() throws Exception {
        Sender client = client(Transport.WS);
        handshake(UPGRADES);
        connect();
        RawConnection socket = accept();

        assertThat(socket.upgrade().line()).isEqualTo("GET /?EIO=4&transport=websocket&sid=s%2F1");
        assertThat(socket.frame().payload()).isEqualTo("2probe");
        socket.frame(RawConnection.TEXT, "3probe");
        // The answer to a ping shows that the client has read all before it.
        socket.frame(0x89, "");
        assertThat(socket.frame().kind()).isEqualTo(0x8A);
        assertThat(isReady(client)).isFalse();
        gets.reply(200, "42[\"a\",1]\0366");
        assertThat(socket.frame().payload()).isEqualTo("5");
        socket.frame(RawConnection.TEXT, "42[\"a\",2]");

        expect("1", "open", "2");
        expectNoMorePolls();
    }

    @Test
    void anUpgradeThatFailsIsNotMeasuredAsASocket() throws Exception {
        client(Transport.WS);
        handshake(UPGRADES);
        connect();
        RawConnection socket = accept();

        socket.request();
        socket.reply(400, "Session ID unknown");

        expect("failed: the upgrade from polling failed: the server answered 400 (Session ID unknown)");
        expectNoMorePolls();
    }

    @Test
    void anUpgradeThatIsNotOfferedIsNotTried() throws IOException {
        client(Transport.WS);
        handshake("");

        expect("failed: the server offers no upgrade from polling to a WebSocket");
    }
}
