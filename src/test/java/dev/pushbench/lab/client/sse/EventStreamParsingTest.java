package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ParsingFixture;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The client must see the same messages wherever the network cuts the bytes. */
class EventStreamParsingTest extends ParsingFixture {
    private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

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
        channel.pipeline().addLast(new EventStreamClient(client(channel), PROTOCOL.sse(), inbox).newAttempt());

        feed(channel, http.toByteArray(), random);

        assertThat(inbox.seen).isEqualTo(messages);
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
}
