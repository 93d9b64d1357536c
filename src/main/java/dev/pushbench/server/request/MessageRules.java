package dev.pushbench.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.config.Settings;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** What makes a message acceptable, over HTTP and WebSocket alike. */
@Component
public final class MessageRules {
    public static final String NOT_UTF8 = "The message is not valid UTF-8";
    public static final String NOT_TEXT = "A topic takes only text";

    private final int maxBytes;

    MessageRules(Settings settings) {
        maxBytes = settings.maxMessageBytes();
    }

    public static boolean isUtf8(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] < 0) {
                return ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), i, bytes.length - i, UTF_8);
            }
        }
        return true;
    }

    public int maxBytes() {
        return maxBytes;
    }

    public String tooLarge() {
        return "The message is larger than " + maxBytes + " bytes; raise pushbench.max-message-size";
    }

    public void requireFits(long bytes) {
        if (bytes > maxBytes) {
            throw refuseTooLarge();
        }
    }

    public Refusal refuseTooLarge() {
        return new Refusal(HttpStatus.CONTENT_TOO_LARGE, tooLarge());
    }
}
