package dev.pushbench.lab.client.framing.socketio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.FramingFixture;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SocketIoCodecTest extends FramingFixture {
    private static final String PUBLISH =
            "socket-io: {emit: [say, '${message}'], acknowledged: true, failure: '\"error\"'}";

    static String handshake(int pingMillis, String more) {
        return "0{\"sid\":\"s/1\",\"pingInterval\":" + pingMillis + ",\"pingTimeout\":1" + more + "}";
    }

    private static void send(RawConnection socket, String... frames) throws IOException {
        for (String frame : frames) {
            socket.frame(RawConnection.TEXT, frame);
        }
    }

    private RawConnection opened(int pingMillis) throws Exception {
        RawConnection socket = accept();
        assertThat(socket.upgrade().line()).isEqualTo("GET /?EIO=4&transport=websocket");
        send(socket, handshake(pingMillis, ""));
        return socket;
    }

    private RawConnection connected() throws Exception {
        RawConnection socket = opened(600_000);
        assertThat(socket.frame().payload()).isEqualTo("40");
        send(socket, "40{\"sid\":\"a\"}");
        expect("open");
        return socket;
    }

    @Test
    void aSubscriberIsInOnlyOnceItsEventIsAcknowledged() throws Exception {
        Sender client = twoWay(
                "socket-io: {namespace: /a, auth: {n: '${client}'}, subscribe: [join, '${topic}'], acknowledged: true}",
                PUBLISH);
        RawConnection socket = opened(600_000);

        assertThat(socket.frame().payload()).isEqualTo("40/a,{\"n\":\"1\"}");
        send(socket, "40/a,{\"sid\":\"a\"}");
        assertThat(socket.frame().payload()).isEqualTo("42/a,0[\"join\",\"news\"]");
        assertThat(isReady(client)).isFalse();
        send(socket, "43/a,0[]");
        expect("open");

        loop.execute(client::close);
        assertThat(socket.frame().payload()).isEqualTo("41/a,");
    }

    @Test
    void theInboxGetsOnlyTheArgumentsOfItsEvent() throws Exception {
        twoWay("socket-io: {event: é}", PUBLISH);
        RawConnection socket = connected();

        send(socket, "42[\"other\",1]", "42/other,[\"\\u00e9\",2]", "427[ \"\\u00e9\" , {\"a\":3},\"b\" ]", "2");

        expect("{\"a\":3},\"b\"");
        assertThat(socket.frame().payload()).isEqualTo("437[]");
        assertThat(socket.frame().payload()).isEqualTo("3");
    }

    @Test
    void acknowledgementsGoByTheirIdsAndAreNoMessages() throws Exception {
        Sender client = twoWay("socket-io: /", PUBLISH);
        RawConnection socket = connected();

        for (int id = 1; id <= 3; id++) {
            publish(client, "m", 10 + id);
            assertThat(socket.frame().payload()).isEqualTo("42" + id + "[\"say\",\"m\"]");
        }
        send(socket, "432[\"m\"]", "431[{\"error\":1}]", "41");

        String cause = "the server disconnected the client from its namespace";
        expect(
                "acknowledged 12",
                "refused: the server answered {\"error\":1}",
                "broke: " + cause,
                "unanswered: " + cause);
    }

    @Test
    void aServerThatStopsPingingIsABreak() throws Exception {
        twoWay("socket-io: /", PUBLISH);
        RawConnection socket = accept();
        socket.upgrade();
        String handshake = handshake(149, "");
        // In one write, so that the client is in before its first look at the clock.
        socket.write(RawConnection.frameHeader(RawConnection.TEXT, handshake.length()) + handshake
                + RawConnection.frameHeader(RawConnection.TEXT, 2) + "40");

        expect("open", "broke: the server sent nothing for 150 ms, within which it had promised a ping");
    }

    @Test
    void anotherProtocolIsNamedAsSuch() throws Exception {
        twoWay("socket-io: /", PUBLISH);
        RawConnection socket = accept();
        socket.upgrade();

        send(socket, "hello");

        assertThat(next()).startsWith("failed: the server did not open an Engine.IO 4 session");
    }

    @Test
    void aSessionThatIsNotRecoveredIsAGap() {
        Recovery recovery = new Recovery();
        byte[] event = "1,\"k7\"".getBytes(UTF_8);

        assertThat(recovery.connected("p")).isFalse();
        recovery.saw(new Arguments(0, event.length), event);
        assertThat(recovery.addTo("{\"a\":1}")).isEqualTo("{\"pid\":\"p\",\"offset\":\"k7\",\"a\":1}");
        assertThat(recovery.connected("p")).isFalse();
        assertThat(recovery.connected("q")).isTrue();
        assertThat(recovery.addTo("")).isEqualTo("{\"pid\":\"q\"}");
    }

    @Test
    void aUrlFromABrowserKeepsOnlyItsOwnParameters() {
        assertThat(new SocketIoFraming().path("/io?EIO=3&team=a&transport=polling&t=x"))
                .isEqualTo("/io/?team=a&EIO=4&transport=websocket");
    }
}
