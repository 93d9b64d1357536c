package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.topic.Cursor;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Two requests, parted by a bar. If the first's pattern knows the second, Netty reads both alike but for that cursor. */
public final class PollPatternFuzz {
    private static final String NEXT = "GET /next HTTP/1.1\r\n\r\n";

    private PollPatternFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] requests = new String(input, ISO_8859_1).split("\\|", 2);
        String second = requests[requests.length - 1];
        PollPattern pattern = PollPattern.of(requests[0].getBytes(ISO_8859_1));
        HttpRequest known = pattern == null ? null : decodeAlone(requests[0]);
        Cursor cursor = known == null ? null : pattern.cursorOf(second.getBytes(ISO_8859_1));
        if (cursor == null) {
            return;
        }
        HttpRequest repeated = decodeAlone(second);
        assertThat(repeated.headers()).isEqualTo(known.headers());
        QueryStringDecoder before = new QueryStringDecoder(known.uri());
        QueryStringDecoder after = new QueryStringDecoder(repeated.uri());
        assertThat(after.path()).isEqualTo(before.path());
        assertThat(Cursor.parse(after.parameters().get("after").get(0))).hasValue(cursor);
        assertThat(others(after)).isEqualTo(others(before));
    }

    /** Null for a request that the shortcut would not take. Any other must leave the decoder ready for the next. */
    private static HttpRequest decodeAlone(String text) {
        EmbeddedChannel channel = new EmbeddedChannel(new HttpRequestDecoder());
        try {
            channel.writeInbound(Unpooled.copiedBuffer(text + NEXT, ISO_8859_1));
            HttpRequest request = channel.readInbound();
            if (request.decoderResult().isFailure()
                    || HttpUtil.getContentLength(request, 0L) != 0
                    || request.headers().contains("Transfer-Encoding")) {
                return null;
            }
            assertThat((Object) channel.readInbound()).isEqualTo(LastHttpContent.EMPTY_LAST_CONTENT);
            assertThat(channel.<HttpRequest>readInbound().uri()).isEqualTo("/next");
            return request;
        } finally {
            channel.finishAndReleaseAll();
        }
    }

    private static Map<String, List<String>> others(QueryStringDecoder url) {
        Map<String, List<String>> parameters = new HashMap<>(url.parameters());
        parameters.remove("after");
        return parameters;
    }
}
