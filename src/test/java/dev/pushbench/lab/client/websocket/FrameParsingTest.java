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
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    /** Clients in any state get the same reads in turn, and each is held to one that gets its bytes one at a time. */
    @Property(seed = "8", tries = 300)
    void aReadThatAnotherClientHasParsedReadsTheSame(@ForAll long seed) {
        Random random = new Random(seed);
        // Whole messages; then a first and a last fragment, a pong, the two halves of a frame, and a crowd.
        String[] pieces = {
            "8106616263646566", "820167", "8100", "010168", "800169", "8a00", "81026a", "6b", "8100".repeat(300)
        };
        List<Reading> whole = Stream.generate(Reading::new).limit(3).toList();
        List<Reading> bytewise = Stream.generate(Reading::new).limit(3).toList();
        for (int round = 0; round < 12; round++) {
            byte[] bytes = HexFormat.of()
                    .parseHex(random.ints(1 + random.nextInt(4), 0, random.nextBoolean() ? 3 : pieces.length)
                            .mapToObj(piece -> pieces[piece])
                            .collect(Collectors.joining()));
            for (int client : random.ints(3, 0, 3).toArray()) {
                whole.get(client).channel.writeInbound(Unpooled.wrappedBuffer(bytes));
                for (int at = 0; at < bytes.length; at++) {
                    bytewise.get(client).channel.writeInbound(Unpooled.wrappedBuffer(bytes, at, 1));
                }
                assertThat(whole.get(client).soFar())
                        .isEqualTo(bytewise.get(client).soFar());
            }
        }
        Stream.concat(whole.stream(), bytewise.stream()).forEach(each -> each.channel.finishAndReleaseAll());
    }

    private static final class Reading {
        final Collector inbox = new Collector();
        final EmbeddedChannel channel = new EmbeddedChannel(new FastFrameReader(BUDGET, inbox::receive));

        /** The messages, and the number of bytes that were handed on. */
        List<Object> soFar() {
            return List.of(
                    inbox.seen,
                    channel.inboundMessages().stream()
                            .mapToInt(bytes -> ((ByteBuf) bytes).readableBytes())
                            .sum());
        }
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
