package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.config.Settings;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What makes a message acceptable, over HTTP and WebSocket alike. */
@Component
final class MessageRules {
    static final String NOT_UTF8 = "The message is not valid UTF-8";

    private final int maxBytes;

    MessageRules(Settings settings) {
        maxBytes = settings.maxMessageBytes();
    }

    static boolean isUtf8(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] < 0) {
                return ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), i, bytes.length - i, UTF_8);
            }
        }
        return true;
    }

    int maxBytes() {
        return maxBytes;
    }

    String tooLarge() {
        return "The message is larger than " + maxBytes + " bytes; raise pushbench.max-message-size";
    }

    Mono<byte[]> readBody(Call call) {
        if (call.request().getHeaders().getContentLength() > maxBytes) {
            throw new Refusal(HttpStatus.CONTENT_TOO_LARGE, tooLarge());
        }
        return DataBufferUtils.join(call.request().getBody(), maxBytes)
                .map(MessageRules::drain)
                .defaultIfEmpty(new byte[0])
                .onErrorMap(DataBufferLimitException.class, e -> new Refusal(HttpStatus.CONTENT_TOO_LARGE, tooLarge()))
                .doOnTerminate(call.link()::countBytesRead);
    }

    private static byte[] drain(DataBuffer buffer) {
        try {
            byte[] bytes = new byte[buffer.readableByteCount()];
            buffer.read(bytes);
            return bytes;
        } finally {
            DataBufferUtils.release(buffer);
        }
    }
}
