package dev.pushbench.lab.client.websocket;

import static dev.pushbench.lab.client.RawConnection.CLOSE;
import static dev.pushbench.lab.client.RawConnection.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.RawConnection.Frame;
import dev.pushbench.lab.plan.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebSocketClientTest extends ClientFixture {
    private static final int COMPRESSED = 0x40;

    private RawConnection opened(String options, String... headers) throws Exception {
        target("reconnect=false " + options);
        subscribe(Transport.WS);
        RawConnection connection = accept();
        connection.upgrade(headers);
        expect("open");
        return connection;
    }

    @Test
    void anEmptyCloseFrameReads1005AndIsAnswered() throws Exception {
        RawConnection connection = opened("");
        connection.frame(CLOSE, "");

        expect("broke: the server closed the WebSocket with code 1005");
        assertThat(connection.frame()).isEqualTo(new Frame(CLOSE, ""));
    }

    @Test
    void aCloseFrameIsAnsweredWithItsCode() throws Exception {
        RawConnection connection = opened("");
        connection.frame(CLOSE, "\u0003\u00e9bye");

        expect("broke: the server closed the WebSocket with code 1001 (bye)");
        assertThat(connection.frame()).isEqualTo(new Frame(CLOSE, "\u0003\u00e9"));
    }

    @ParameterizedTest
    @CsvSource({"message, ;server_no_context_takeover", "stream, ''"})
    void messagesMayEndInFinalBlocksAndComeInFragments(String kind, String terms) throws Exception {
        RawConnection connection =
                opened("compression=" + kind, "Sec-WebSocket-Extensions: permessage-deflate" + terms);
        // RFC 7692's "Hello" in a final block, then in fragments around a ping, then not compressed.
        String hello = "\u00f3H\u00cd\u00c9\u00c9\u0007\u0000\u0000";
        connection.frame(TEXT | COMPRESSED, hello);
        connection.frame(0x01 | COMPRESSED, hello.substring(0, 3));
        connection.frame(0x89, "there?");
        connection.frame(0x80, hello.substring(3));
        connection.frame(TEXT, "plain");

        expect("Hello", "Hello", "plain");
        assertThat(connection.frame()).isEqualTo(new Frame(0x8A, "there?"));
    }

    @Test
    void aReservedBitEndsTheConnection() throws Exception {
        opened("compression=stream", "Sec-WebSocket-Extensions: permessage-deflate")
                .frame(TEXT | 0x20, "a");

        expect("broke: the server set a reserved bit of a WebSocket frame");
    }

    private RawConnection stomp(String settings, String expectedHeaders, String heartBeat) throws Exception {
        target("reconnect=false", "ws: {url: /stomp, stomp: {destination: '/queue/a:${topic}', " + settings + "}}");
        subscribe(Transport.WS);
        RawConnection connection = accept();
        connection.upgrade("Sec-WebSocket-Protocol: v11.stomp");
        assertThat(connection.frame().payload()).contains(expectedHeaders);
        connection.frame(TEXT, "\nCONN");
        connection.frame(TEXT, "ECTED\r\nheart-beat:" + heartBeat + "\r\n\r\n\0");
        assertThat(connection.frame().payload()).contains("\ndestination:/queue/a\\cnews\n");
        expect("open");
        return connection;
    }

    @ParameterizedTest
    @ValueSource(strings = {"host: /, heart-beat: 20ms", "headers: {host: /, heart-beat: '20,20'}"})
    void stompSendsItsHostAndTheHeartBeatsThatTheServerWants(String settings) throws Exception {
        RawConnection connection = stomp(settings, "\nhost:/\nheart-beat:20,20\n", "0,30");

        for (int beat = 0; beat < 5; beat++) {
            assertThat(connection.frame()).isEqualTo(new Frame(TEXT, "\n"));
        }
        assertThat(events).isEmpty();
    }

    @Test
    void aStompServerThatFallsSilentHasBroken() throws Exception {
        stomp("heart-beat: 20ms", "heart-beat:20,20", "100,0");

        expect("broke: the server sent nothing for 300 ms, though it had promised a STOMP heart-beat every 100 ms");
    }

    @Test
    void aStompErrorIsSeenBehindAnotherFrame() throws Exception {
        stomp("heart-beat: 0s", "heart-beat:0,0", "10,10").frame(TEXT, "MESSAGE\n\na\0\nERROR\nmessage:full\n\n\0");

        expect("a", "broke: the server sent ERROR message:full");
    }

    @Test
    void aStompFrameMaySpanSockJsMessages() throws Exception {
        target("", "sockjs: {url: /stomp, stomp: {destination: /a}}");
        subscribe(Transport.SOCKJS);
        RawConnection connection = accept();
        connection.upgrade();
        connection.frame(TEXT, "o");
        connection.frame(TEXT, "a[\"CONNECTED\\n\\n\\u0000\",\"MESSAGE\\n\\nhe\"]");
        connection.frame(TEXT, "a[\"llo\\u0000\"]");

        expect("open", "hello");
    }

    @Test
    void patternsSeeTheWholeStompFrameAndTheInboxItsBody() throws Exception {
        target(
                "",
                "ws: {url: /stomp, stomp: /a, cursor: {from-pattern: 'message-id:(\\d+)', to-query: after}}",
                "gap: 'skipped:(\\d+)'");
        subscribe(Transport.WS);
        RawConnection connection = accept();
        connection.upgrade("Sec-WebSocket-Protocol: v12.stomp");
        connection.frame(TEXT, "CONNECTED\n\n\0MESSAGE\nmessage-id:7\nskipped:2\ncontent-length:3\n\na\0b\0");
        expect("open", "a\0b", "gap of 2");
        connection.frame(CLOSE, "");

        assertThat(accept().request().line()).isEqualTo("GET /stomp?after=7");
    }
}
