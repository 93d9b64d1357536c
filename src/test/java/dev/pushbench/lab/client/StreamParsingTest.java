package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clients must see the same messages wherever the network cuts the bytes. */
class StreamParsingTest {
    private static final Variables TOPIC = Variables.NONE.with(Variables.TOPIC, "t");
    private static final Site SITE =
            new Site(TargetFile.own(URI.create("http://127.0.0.1:1"), null), TOPIC, Terms.once(Duration.ofSeconds(1)));
    private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

    @Provide
    Arbitrary<List<String>> messages() {
        return Arbitraries.of("a", " ", "\n", ":", "data:", "é", "😀", "\0", "x".repeat(200))
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts))
                .list()
                .ofMaxSize(8);
    }

    @Property(seed = "5", tries = 500)
    void eventStream(@ForAll("messages") List<String> messages, @ForAll long seed) {
        Random random = new Random(seed);
        String end = LINE_ENDS[random.nextInt(3)];
        StringBuilder stream = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
        for (String message : messages) {
            for (String line : message.split("\n", -1)) {
                boolean bare = line.isEmpty() && random.nextBoolean();
                stream.append(
                                bare
                                        ? "data"
                                        : line.startsWith(" ") || random.nextBoolean()
                                                ? "data: " + line
                                                : "data:" + line)
                        .append(end);
            }
            stream.append(String.join(end, "id: 7", "database: no", "", ": heartbeat", "", ""));
        }
        stream.append("data: never finished").append(end);
        ByteArrayOutputStream http = new ByteArrayOutputStream();
        http.writeBytes("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
                .getBytes(US_ASCII));
        for (byte[] chunk : cut(stream.toString().getBytes(UTF_8), random)) {
            http.writeBytes((Integer.toHexString(chunk.length) + "\r\n").getBytes(US_ASCII));
            http.writeBytes(chunk);
            http.writeBytes("\r\n".getBytes(US_ASCII));
        }
        Collector inbox = new Collector();
        EmbeddedChannel channel = new EmbeddedChannel(new HttpResponseDecoder());
        channel.pipeline()
                .addLast(new EventStreamClient(dialer(channel), SITE.protocol().sse(), TOPIC, inbox).newAttempt());

        feed(channel, http.toByteArray(), random);

        assertThat(inbox.seen).isEqualTo(messages);
    }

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
                new PlainFrames(SITE.budget, inbox::receive),
                new WebSocket13FrameDecoder(false, false, 1 << 20),
                new WebSocketMessages(SITE.budget, null));
        channel.pipeline()
                .addLast(new WebSocketClient(dialer(channel), SITE.protocol().ws(), TOPIC, inbox, null).newAttempt());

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

    @ParameterizedTest
    @CsvSource({
        "gaps?!, gap!",
        "gap|miss, miss",
        "(?i)gap, GAP",
        "gapx*!, gap!",
        "'gapx{0,1}', gap",
        "g.p, gap",
        "gap\\d, gap1"
    })
    void aGapIsFoundWhateverItsPatternBeginsWith(String pattern, String notice) {
        Collector inbox = new Collector();
        byte[] bytes = ("so " + notice).getBytes(UTF_8);

        new Gaps(Pattern.compile(pattern)).announce(bytes, 1, bytes.length, inbox);

        assertThat(inbox.seen).containsExactly("gap of -1");
    }

    @Test
    void aPollsCursorAndGapAreFoundWhereverTheyStand() {
        byte[] reply = """
                {"gap": {"notice": "gap", "missed": 3, "cursor": "a-3"},
                 "messages": [{"id": "a-4", "data": "\\"cursor\\":\\"a-9\\""}], "cursor": "a-4"}""".getBytes(UTF_8);
        Collector inbox = new Collector();

        Bookmark bookmark = new Bookmark(SITE.protocol().poll().cursors().get(0));

        new Gaps(SITE.protocol().gap()).announce(reply, 0, reply.length, inbox);
        bookmark.readReply(new DefaultHttpHeaders(), reply, reply.length);

        assertThat(inbox.seen).containsExactly("gap of 3");
        assertThat(bookmark.addTo("/", new DefaultHttpHeaders())).isEqualTo("/?after=a-4");
    }

    @Test
    void aSocketResumesFromItsLastMessageOfAnySize() {
        Bookmark bookmark = new Bookmark(SITE.protocol().ws().cursor());
        List<String> resumed = new ArrayList<>();
        int[] sizes = {10, 5000, 10, 10};
        for (int n = 0; n < sizes.length; n++) {
            byte[] frame = ("{\"id\":\"a-" + n + "\",\"data\":\"" + "x".repeat(sizes[n]) + "\"}").getBytes(UTF_8);
            byte[] padded = new byte[7 + frame.length];
            System.arraycopy(frame, 0, padded, 7, frame.length);
            bookmark.readFrame(padded, 7, padded.length, 1);
            bookmark.readFrame(new byte[] {'2'}, 0, n % 2, 0);
            resumed.add(bookmark.addTo("/?x", new DefaultHttpHeaders()));
        }

        assertThat(resumed).containsExactly("/?x&after=a-0", "/?x&after=a-1", "/?x&after=a-2", "/?x&after=a-3");
    }

    @Test
    void anEventThatWasCutShortDoesNotMoveTheCursor() {
        EventStreamParser parser = new EventStreamParser((bytes, from, to) -> {});
        byte[] stream = "id: 1\ndata: a\n\ndata: b\n\nid: 3\ndata: c\n".getBytes(UTF_8);

        parser.feed(stream, 0, stream.length);
        parser.restart();
        parser.feed(new byte[] {'\n'}, 0, 1);

        assertThat(parser.lastEventId()).isEqualTo("1");
    }

    @Test
    void anIdWithANulIsIgnored() {
        EventStreamParser parser = new EventStreamParser((bytes, from, to) -> {});
        byte[] stream = "id: 1\n\nid: 2\0\n\n".getBytes(UTF_8);

        parser.feed(stream, 0, stream.length);

        assertThat(parser.lastEventId()).isEqualTo("1");
    }

    @Test
    void aPollWhoseCursorCannotGoInItsHeaderBreaksWithThatCause() {
        Protocol.Poll own = SITE.protocol().longPoll();
        Protocol.Cursor inHeader = new Protocol.Cursor(own.cursors().get(0).source(), "After", true, null);
        Protocol.Poll poll = new Protocol.Poll(own.route(), List.of(inHeader), true, 1000, 1000);
        Collector inbox = new Collector();
        FullHttpResponse reply = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.copiedBuffer("{\"cursor\":\"a\\nb\"}", UTF_8));

        new PollClient(dialer(new EmbeddedChannel()), poll, TOPIC, inbox, Duration.ZERO, 0).answered(reply);

        assertThat(inbox.breaks).containsExactly("a header's value has a character that HTTP does not allow");
    }

    private static Dialer dialer(EmbeddedChannel channel) {
        return new Dialer(
                SITE, channel.eventLoop(), new Traffic(), Setbacks.IGNORED, new Trunks(), new Cookies(), null, null);
    }

    private static void feed(EmbeddedChannel channel, byte[] bytes, Random random) {
        cut(bytes, random).stream()
                .takeWhile(piece -> channel.isOpen())
                .forEach(piece -> channel.writeInbound(Unpooled.wrappedBuffer(piece)));
        channel.finishAndReleaseAll();
    }

    private static List<byte[]> cut(byte[] bytes, Random random) {
        int longest = 1 << random.nextInt(10);
        List<byte[]> pieces = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += pieces.get(pieces.size() - 1).length) {
            pieces.add(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(longest))));
        }
        return pieces;
    }

    private static final class Collector implements Inbox {
        final List<String> seen = new ArrayList<>();
        final List<String> breaks = new ArrayList<>();

        @Override
        public int receive(byte[] bytes, int from, int to) {
            seen.add(new String(bytes, from, to - from, UTF_8));
            return 0;
        }

        @Override
        public void gap(long missed) {
            seen.add("gap of " + missed);
        }

        @Override
        public void broke(String cause) {
            breaks.add(cause);
        }
    }
}
