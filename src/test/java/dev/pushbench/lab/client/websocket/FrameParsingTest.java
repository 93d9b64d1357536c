package dev.pushbench.lab.client.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ParsingFixture;
import dev.pushbench.lab.client.wire.FramedClient;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The client must see the same messages wherever the network cuts the bytes. */
class FrameParsingTest extends ParsingFixture {

    @Property(seed = "6", tries = 300)
    void webSocket(@ForAll("messages") List<String> messages, @ForAll long seed) {
        Random random = new Random(seed);
        EmbeddedChannel server = new EmbeddedChannel(new WebSocket13FrameEncoder(false));
        for (String message : messages) {
            if (random.nextBoolean()) {
                server.writeOutbound(new TextWebSocketFrame(message));
                continue;
            }
            server.writeOutbound(new TextWebSocketFrame(false, 0, ""));
            for (byte[] fragment : cut(message.getBytes(UTF_8), random)) {
                server.writeOutbound(
                        new ContinuationWebSocketFrame(false, 0, Unpooled.wrappedBuffer(fragment)),
                        new PongWebSocketFrame());
            }
            server.writeOutbound(new ContinuationWebSocketFrame(true, 0, ""));
        }

        assertThat(received(server, random)).isEqualTo(messages);
    }

    private static List<String> received(EmbeddedChannel server, Random random) {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        for (ByteBuf written = server.readOutbound(); written != null; written = server.readOutbound()) {
            wire.writeBytes(ByteBufUtil.getBytes(written));
            written.release();
        }
        Collector inbox = new Collector();
        EmbeddedChannel channel = new EmbeddedChannel(
                new FastFrameReader(BUDGET, inbox::receive),
                new WebSocket13FrameDecoder(false, false, 1 << 20),
                new WebSocketMessages(BUDGET, null));
        channel.pipeline().addLast((WebSocketWire)
                FramedClient.subscriber(WebSocketWire::wires, client(channel), PROTOCOL.ws(), inbox)
                        .newSession());

        feed(channel, wire.toByteArray(), random);
        return inbox.seen;
    }

    @Property(seed = "7", tries = 60)
    void framesOfEveryLengthKeepTheirOrderAndNoneFollowsAClose(@ForAll long seed) {
        List<String> messages = IntStream.of(0, 125, 126, 16_384, 16_385, 1, 65_535, 65_536, 2)
                .mapToObj("x"::repeat)
                .toList();
        EmbeddedChannel server = new EmbeddedChannel(new WebSocket13FrameEncoder(false));
        messages.forEach(message -> server.writeOutbound(new TextWebSocketFrame(message)));
        server.writeOutbound(new CloseWebSocketFrame(), new TextWebSocketFrame("too late"));

        assertThat(received(server, new Random(seed))).isEqualTo(messages);
    }
}
