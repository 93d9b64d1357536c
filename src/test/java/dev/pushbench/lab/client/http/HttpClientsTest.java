package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.aayushatharva.brotli4j.encoder.Encoder;
import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.plan.Transport;
import io.netty.handler.codec.compression.Brotli;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What HTTP allows a server to do, on each transport that it concerns. */
class HttpClientsTest extends ClientFixture {
    private static final String EARLY_HINTS =
            "HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n";

    private static String encoded(String coding, String text) throws IOException {
        byte[] bytes = text.getBytes(ISO_8859_1);
        if (coding.equals("br")) {
            assertThat(Brotli.isAvailable()).isTrue();
            return new String(Encoder.compress(bytes), ISO_8859_1);
        }
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        try (OutputStream out = coding.equals("gzip") ? new GZIPOutputStream(wire) : new DeflaterOutputStream(wire)) {
            out.write(bytes);
        }
        return wire.toString(ISO_8859_1);
    }

    @ParameterizedTest
    @EnumSource(names = {"WS", "SSE", "LONG_POLL"})
    void interimResponsesArePassedOver(Transport transport) throws Exception {
        target("");
        subscribe(transport);
        RawConnection connection = accept();
        connection.in.mark(1);
        connection.in.readByte();
        connection.in.reset();
        connection.write(EARLY_HINTS);
        switch (transport) {
            case WS -> connection.upgrade();
            case SSE -> connection.stream();
            default -> {
                connection.request();
                connection.reply(200, "");
            }
        }

        expect("open");
    }

    @Test
    void anInterimResponseDoesNotAnswerAPublish() throws IOException {
        target("");
        publish(publisher(), "a", 0);
        RawConnection connection = accept();
        connection.request();
        connection.write(EARLY_HINTS);
        connection.reply(201, "");

        expect("acknowledged 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "deflate", "br", "deflate, gzip"})
    void encodedContentIsDecoded(String codings) throws IOException {
        String content = "data: " + "news ".repeat(2000) + "\n\n";
        String wire = content;
        for (String coding : codings.split(", ", -1)) {
            wire = encoded(coding, wire);
        }
        target("");
        subscribe(Transport.SSE);
        RawConnection stream = accept();
        stream.stream("Content-Encoding: " + codings);
        for (int at = 0; at < wire.length(); at++) {
            stream.chunk(wire.substring(at, at + 1));
        }
        expect("open", "news ".repeat(2000));

        subscribe(Transport.LONG_POLL);
        RawConnection polls = accept();
        polls.request();
        polls.reply(200, wire, "Content-Encoding: " + codings);
        polls.request();
        polls.reply(200, "plain");
        expect(content, "open", "plain");
    }

    @ParameterizedTest
    @CsvSource({"zstd, encoded as zstd", "gzip, does not fit its Content-Encoding"})
    void contentThatCannotBeDecodedIsNamed(String coding, String cause) throws IOException {
        target("");
        subscribe(Transport.LONG_POLL);
        RawConnection connection = accept();
        connection.request();
        connection.reply(200, "not what it says", "Content-Encoding: " + coding);

        assertThat(next()).startsWith("failed: ").contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 200 OK\nContent-Length: 2\n\nhi",
                "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 2\r\n\r\nhi",
                "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
                "HTTP/1.1 202 Accepted\r\nContent-Length: 2\r\nContent-Encoding: utf-8\r\n\r\nhi",
                "HTTP/1.0 200 OK\r\n\r\nhi"
            })
    void aReplyThatBrowsersTakeIsTaken(String reply) throws IOException {
        target("");
        subscribe(Transport.LONG_POLL);
        try (RawConnection connection = accept()) {
            connection.request();
            connection.write(reply);
        }

        expect("hi", "open");
    }

    @Test
    void aPollThatMeetsAClosingConnectionIsSentAgainOnceAndIsNoBreak() throws IOException {
        target("reconnect-delay=1m");
        subscribe(Transport.LONG_POLL);
        for (String message : List.of("a", "b")) {
            try (RawConnection kept = accept()) {
                kept.request();
                kept.reply(200, message);
                kept.request();
            }
        }
        try (RawConnection fresh = accept()) {
            fresh.request();
        }

        expect("a", "open", "b", "broke: the server closed the connection");
    }

    @Test
    void aPollWhoseAnswerHadBegunIsNotSentAgain() throws IOException {
        target("reconnect-delay=1m");
        subscribe(Transport.LONG_POLL);
        try (RawConnection kept = accept()) {
            kept.request();
            kept.reply(200, "a");
            kept.request();
            kept.write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nb");
        }

        expect("a", "open");
        assertThat(next()).startsWith("broke: ");
    }

    @ParameterizedTest
    @CsvSource({"'', resent 4", "408, "})
    void aPublishThatMeetsAClosingConnectionIsSentAgain(String farewell, String warning) throws IOException {
        target("");
        publish(publisher(), "hello", 4);
        try (RawConnection idle = accept()) {
            idle.request();
            if (!farewell.isEmpty()) {
                idle.reply(408, "", "Connection: close");
            }
        }
        RawConnection fresh = accept();
        assertThat(fresh.request().body()).isEqualTo("hello");
        fresh.reply(200, "");

        expect(Stream.of(warning, "acknowledged 4").filter(Objects::nonNull).toArray(String[]::new));
    }

    @Test
    void aPageInAnswerToAPollOrAPublishIsAHint() throws IOException {
        target("");
        publish(publisher(), "a", 0);
        answerWithAPage();
        expect("acknowledged 0");
        subscribe(Transport.LONG_POLL);
        answerWithAPage();
        expect("<h1>Sign in</h1>", "open");
        subscribe(Transport.WS);
        answerWithAPage();

        expect("failed: the server answered 200 with text/html, and not with a WebSocket upgrade");
        assertThat(hints).hasSize(2).allMatch(hint -> hint.contains("text/html"));
    }

    private void answerWithAPage() throws IOException {
        RawConnection connection = accept();
        connection.request();
        connection.reply(200, "<h1>Sign in</h1>", "Content-Type: text/html");
    }

    @ParameterizedTest
    @ValueSource(strings = {"browser", "minimal"})
    void aBrowserNamesItsOriginOnSocketsAndPublishes(String profile) throws IOException {
        target("headers=" + profile);
        String origin = profile.equals("browser") ? "http://127.0.0.1:" + server.getLocalPort() : null;

        publish(publisher(), "a", 0);
        assertThat(accept().request().headers().get("origin")).isEqualTo(origin);
        subscribe(Transport.WS);
        assertThat(accept().request().headers().get("origin")).isEqualTo(origin);
        subscribe(Transport.SSE);
        assertThat(accept().request().headers()).doesNotContainKey("origin");
    }
}
