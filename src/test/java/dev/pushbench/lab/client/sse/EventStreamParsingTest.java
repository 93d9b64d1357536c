package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ParsingFixture;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** Clients in any state get the same chunks in turn, and each is held to one that gets its bytes one at a time. */
    @Property(seed = "6", tries = 300)
    void aChunkThatAnotherClientHasParsedReadsTheSame(@ForAll long seed) {
        Random random = new Random(seed);
        String[] pieces = {
            "data: a\n\n",
            "id: 1\ndata: bc\n\n",
            "id: 22\n\n",
            "id\n\n",
            "data: d\r\n\r\n",
            ": beat\n",
            "retry: 5\n",
            "retry: 70\n",
            "data: e\n",
            "id: 3\n",
            "da",
            "ta: f",
            "\n",
            "\r",
            "\uFEFF",
            "data\n\n".repeat(300)
        };
        List<Reading> whole = Stream.generate(Reading::new).limit(3).toList();
        List<Reading> bytewise = Stream.generate(Reading::new).limit(3).toList();
        for (int round = 0; round < 20; round++) {
            String chunk = random.ints(1 + random.nextInt(3), 0, random.nextBoolean() ? 4 : pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining());
            for (int client = 0; client < whole.size(); client++) {
                byte[] bytes = ("x".repeat(client) + chunk).getBytes(UTF_8);
                if (random.nextInt(4) == 0) {
                    continue;
                }
                whole.get(client).parser.feed(bytes, client, bytes.length);
                for (int at = client; at < bytes.length; at++) {
                    bytewise.get(client).parser.feed(bytes, at, at + 1);
                }
                assertThat(whole.get(client).soFar())
                        .isEqualTo(bytewise.get(client).soFar());
            }
        }
    }

    private static final class Reading {
        final List<String> events = new ArrayList<>();
        final EventStreamParser parser =
                new EventStreamParser((bytes, from, to) -> events.add(new String(bytes, from, to - from, UTF_8)));

        List<Object> soFar() {
            return List.of(events, parser.lastEventId(), parser.retryMillis());
        }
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
