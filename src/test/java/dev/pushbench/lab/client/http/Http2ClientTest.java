package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.plan.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test plays an HTTP/2 server frame by frame. */
class Http2ClientTest extends ClientFixture {
    private static final int HEADERS = 1;
    private static final int RST_STREAM = 3;
    private static final int SETTINGS = 4;
    private static final int GOAWAY = 7;
    private static final int END_HEADERS = 4;
    private static final int END_STREAM = 1;
    private static final int INTERNAL_ERROR = 2;
    private static final int REFUSED_STREAM = 7;

    // HPACK: entry 8 of its table is ":status: 200", and entry 31 has the name "content-type".
    private static final String OK = "\u0088";
    private static final String EARLY_HINTS = "\u0008\u0003103";
    private static final String OK_EVENT_STREAM = OK + "\u000f\u0010\u0011text/event-stream";

    private RawConnection greeted() throws IOException {
        RawConnection connection = accept();
        connection.in.readNBytes("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".length());
        frame(connection, SETTINGS, 0, 0, "");
        return connection;
    }

    private static void frame(RawConnection connection, int type, int flags, int stream, String payload)
            throws IOException {
        connection.write(number(payload.length() << 8 | type) + (char) flags + number(stream) + payload);
    }

    private static String number(int value) {
        return new String(ByteBuffer.allocate(4).putInt(value).array(), ISO_8859_1);
    }

    /** The stream of the next request. */
    private static int request(RawConnection connection) throws IOException {
        while (true) {
            int lengthAndType = connection.in.readInt();
            connection.in.readByte();
            int stream = connection.in.readInt();
            connection.in.readNBytes(lengthAndType >>> 8);
            if ((lengthAndType & 0xFF) == HEADERS) {
                return stream;
            }
        }
    }

    /** Starts a subscriber, or a publisher if there is no transport. */
    private void start(Transport transport) throws IOException {
        target("http2=true reconnect=false");
        if (transport == null) {
            publish(publisher(), "hello", 0);
        } else {
            subscribe(transport);
        }
    }

    @ParameterizedTest
    @CsvSource({"SSE, true", "SSE, false", "LONG_POLL, true", "LONG_POLL, false", ", true", ", false"})
    void anUnprocessedRequestIsSentAgain(Transport transport, boolean goAway) throws IOException {
        start(transport);
        RawConnection connection = greeted();
        int stream = request(connection);
        if (goAway) {
            frame(connection, GOAWAY, 0, 0, number(0) + number(0));
            connection = greeted();
        } else {
            frame(connection, RST_STREAM, 0, stream, number(REFUSED_STREAM));
        }
        stream = request(connection);
        frame(connection, HEADERS, END_HEADERS, stream, EARLY_HINTS);
        frame(
                connection,
                HEADERS,
                END_HEADERS | (transport == Transport.SSE ? 0 : END_STREAM),
                stream,
                OK_EVENT_STREAM);

        expect(transport == null ? "acknowledged 0" : "open");
    }

    @Test
    void aRequestThatGoAwaySparesIsAnsweredAndTheNextTakesANewConnection() throws IOException {
        start(Transport.LONG_POLL);
        RawConnection first = greeted();
        int stream = request(first);
        frame(first, GOAWAY, 0, 0, number(stream) + number(0));
        frame(first, HEADERS, END_HEADERS | END_STREAM, stream, OK);

        expect("open");
        assertThat(request(greeted())).isOdd();
        await().until(() -> traffic.counts().open() == 1);
        assertThat(events).isEmpty();
    }

    @Test
    void aRequestIsNotSentAgainWithoutEnd() throws IOException {
        start(Transport.LONG_POLL);
        RawConnection connection = greeted();
        for (int i = 0; i <= UnprocessedException.MOST_RESENDS; i++) {
            frame(connection, RST_STREAM, 0, request(connection), number(REFUSED_STREAM));
        }

        expect("failed: the server left the request unprocessed (HTTP/2's REFUSED_STREAM)");
    }

    @Test
    void aPublishWhoseStreamFailsIsNotSentAgain() throws IOException {
        start(null);
        RawConnection connection = greeted();
        frame(connection, RST_STREAM, 0, request(connection), number(INTERNAL_ERROR));

        expect("unanswered: the server reset the HTTP/2 stream with INTERNAL_ERROR");
    }
}
