package dev.pushbench.lab.client.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainReplyTest {
    private static PlainReply parse(String text) {
        byte[] bytes = text.replace("|", "\r\n").getBytes(UTF_8);
        return PlainReply.parse(bytes, bytes.length);
    }

    @Test
    void readsTheBodyAndAnyHeader() {
        PlainReply reply = parse("HTTP/1.1 200 OK|ETAG:  7 |Connection: Keep-Alive|content-length: 2||{}");

        assertThat(new String(reply.bytes(), reply.bodyFrom(), reply.to() - reply.bodyFrom(), UTF_8))
                .isEqualTo("{}");
        assertThat(reply.header("Etag")).isEqualTo("7");
        assertThat(reply.header("Date")).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 204 No Content|Content-Length: 0||",
                "HTTP/1.0 200 OK|Content-Length: 2||{}",
                "HTTP/1.1 200 OK|Content-Length: 3||{}",
                "HTTP/1.1 200 OK|Content-Length: 1||{}",
                "HTTP/1.1 200 OK||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|Content-Length: 2||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|Set-Cookie: a=b||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|Connection: close||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|Content-Encoding: gzip||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|Transfer-Encoding: chunked||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|A: b| folded||{}",
                "HTTP/1.1 200 OK|Content-Length: 2|"
            })
    void leavesAllElseToTheCodec(String response) {
        assertThat(parse(response)).isNull();
    }
}
