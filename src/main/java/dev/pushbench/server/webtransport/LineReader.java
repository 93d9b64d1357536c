package dev.pushbench.server.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.request.MessageRules;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Reads a topic's two-way stream, where each line is {@code {"data":"…"}}. Blank lines are skipped. */
final class LineReader extends StreamInput {

    private static final String NOT_AN_ENVELOPE =
            "Each line must be a JSON object whose only field is the string \"data\"";

    /** A byte takes six when it is escaped. */
    private static final int LARGEST_ESCAPE = 6;

    private static final int ENVELOPE_BYTES = 64;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    LineReader(Inbox inbox) {
        super(inbox, LARGEST_ESCAPE * inbox.maxBytes() + ENVELOPE_BYTES);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, ByteBuf bytes) {
        for (int length = bytes.bytesBefore((byte) '\n'); length >= 0; length = bytes.bytesBefore((byte) '\n')) {
            append(bytes.readSlice(length));
            bytes.skipBytes(1);
            finish();
        }
        if (bytes.isReadable()) {
            append(bytes);
        }
    }

    @Override
    void onWhole(byte[] line) {
        if (!MessageRules.isUtf8(line)) {
            inbox.refuseMalformed(MessageRules.NOT_UTF8);
            return;
        }
        String text = new String(line, UTF_8);
        if (text.isBlank()) {
            return;
        }
        String data = dataOf(text);
        if (data == null) {
            inbox.refuseMalformed(NOT_AN_ENVELOPE);
        } else if (data.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            inbox.refuseMalformed(MessageRules.NOT_UTF8);
        } else if (ByteBufUtil.utf8Bytes(data) > inbox.maxBytes()) {
            inbox.refuseTooLarge();
        } else {
            inbox.onMessage(data.getBytes(UTF_8));
        }
    }

    private static @Nullable String dataOf(String line) {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), line)) {
            if (json.nextToken() != JsonToken.START_OBJECT || !"data".equals(json.nextName())) {
                return null;
            }
            String data = json.nextStringValue();
            return data != null && json.nextToken() == JsonToken.END_OBJECT && json.nextToken() == null ? data : null;
        } catch (JacksonException malformed) {
            return null;
        }
    }
}
