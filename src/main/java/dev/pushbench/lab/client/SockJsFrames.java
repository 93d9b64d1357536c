package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** SockJS over a WebSocket, which its clients choose where they can. The handlers above it see bare messages. */
final class SockJsFrames extends MessageToMessageCodec<TextWebSocketFrame, TextWebSocketFrame> {
    private static final JsonMapper JSON = new JsonMapper();

    private final Runnable opened;

    SockJsFrames(Runnable opened) {
        this.opened = opened;
    }

    /** The WebSocket of a new session at an endpoint. */
    static String newSession(String pathAndQuery) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String session =
                "/" + (100 + random.nextInt(900)) + "/" + HexFormat.of().toHexDigits(random.nextLong());
        return pathAndQuery.replaceFirst("/?(?=\\?|$)", session + "/websocket");
    }

    @Override
    protected void encode(ChannelHandlerContext context, TextWebSocketFrame frame, List<Object> out) {
        out.add(new TextWebSocketFrame(Unpooled.wrappedBuffer(JSON.writeValueAsBytes(List.of(frame.text())))));
    }

    @Override
    protected void decode(ChannelHandlerContext context, TextWebSocketFrame frame, List<Object> out) {
        byte[] bytes = ByteBufUtil.getBytes(frame.content());
        switch (bytes.length == 0 ? ' ' : (char) bytes[0]) {
            case 'o' -> opened.run();
            case 'h' -> {}
            case 'a' -> unwrap(context, bytes);
            case 'c' ->
                throw new LabException("the server closed the SockJS session with "
                        + new String(bytes, 1, Math.min(bytes.length - 1, 200), UTF_8));
            default -> throw new LabException("the server sent a frame that is not SockJS");
        }
    }

    /** One message at a time, since a frame may hold millions. */
    private static void unwrap(ChannelHandlerContext context, byte[] frame) {
        try (JsonParser array = JSON.createParser(frame, 1, frame.length - 1)) {
            boolean begun = array.nextToken() == JsonToken.START_ARRAY;
            while (begun && array.nextToken() == JsonToken.VALUE_STRING) {
                context.fireChannelRead(new TextWebSocketFrame(
                        Unpooled.wrappedBuffer(array.getString().getBytes(UTF_8))));
            }
            if (array.currentToken() != JsonToken.END_ARRAY) {
                throw new LabException("the server sent a SockJS frame that is not a list of strings");
            }
        }
    }
}
