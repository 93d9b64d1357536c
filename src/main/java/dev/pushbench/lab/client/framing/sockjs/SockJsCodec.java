package dev.pushbench.lab.client.framing.sockjs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.framing.FrameCodec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the frames of one SockJS session. */
final class SockJsCodec implements FrameCodec {
    private static final JsonMapper JSON = new JsonMapper();
    private static final String NOT_A_LIST = "the server sent a SockJS frame that is not a list of strings";

    private final MessageListener above;
    private final Runnable opened;
    private boolean open;

    SockJsCodec(MessageListener above, Runnable opened) {
        this.above = above;
        this.opened = opened;
    }

    @Override
    public void start() {
        // The server speaks first.
    }

    @Override
    public Optional<String> awaited() {
        return open ? Optional.empty() : Optional.of("the SockJS session to open");
    }

    @Override
    public ByteBuf encode(ByteBuf message) {
        String text = message.toString(UTF_8);
        message.release();
        return Unpooled.wrappedBuffer(JSON.writeValueAsBytes(List.of(text)));
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        switch (from == to ? ' ' : (char) bytes[from]) {
            case 'o' -> {
                open = true;
                opened.run();
            }
            case 'h' -> {}
            case 'a' -> unwrap(bytes, from + 1, to);
            case 'c' ->
                throw new LabException("the server closed the SockJS session with "
                        + new String(bytes, from + 1, Math.min(to - from - 1, 200), UTF_8));
            default -> throw new LabException("the server sent a frame that is not SockJS");
        }
    }

    /** One message at a time, since a frame may hold millions. */
    private void unwrap(byte[] bytes, int from, int to) {
        try (JsonParser array = JSON.createParser(bytes, from, to - from)) {
            boolean begun = array.nextToken() == JsonToken.START_ARRAY;
            while (begun && array.nextToken() == JsonToken.VALUE_STRING) {
                byte[] message = array.getString().getBytes(UTF_8);
                above.message(message, 0, message.length);
            }
            if (array.currentToken() != JsonToken.END_ARRAY) {
                throw new LabException(NOT_A_LIST);
            }
        } catch (JacksonException notJson) {
            throw new LabException(NOT_A_LIST);
        }
    }
}
