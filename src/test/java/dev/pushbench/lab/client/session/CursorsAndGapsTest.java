package dev.pushbench.lab.client.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ParsingFixture;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorsAndGapsTest extends ParsingFixture {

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

        new GapDetector(Pattern.compile(pattern)).announce(bytes, 1, bytes.length, inbox);

        assertThat(inbox.seen).containsExactly("gap of -1");
    }

    @Test
    void aPollsCursorAndGapAreFoundWhereverTheyStand() {
        byte[] reply = """
                {"gap": {"notice": "gap", "missed": 3, "cursor": "a-3"},
                 "messages": [{"id": "a-4", "data": "\\"cursor\\":\\"a-9\\""}], "cursor": "a-4"}""".getBytes(UTF_8);
        Collector inbox = new Collector();

        CursorTracker cursor = new CursorTracker(PROTOCOL.poll().cursors().get(0));

        new GapDetector(PROTOCOL.gap()).announce(reply, 0, reply.length, inbox);
        cursor.readReply(name -> null, reply, 0, reply.length);

        assertThat(inbox.seen).containsExactly("gap of 3");
        assertThat(cursor.addTo("/", new DefaultHttpHeaders())).isEqualTo("/?after=a-4");
    }

    @ParameterizedTest
    @CsvSource({"10 10 10, a-2", "10 5000, a-1", "5000 10, a-1", "10 10 -5000, a-1", "5000 -10 -10, a-0"})
    void framesThatComeTogetherLeaveTheLastCursorAmongThem(String sizes, String last) {
        List<String> frames = new ArrayList<>();
        for (String size : sizes.split(" ", -1)) {
            // One of a negative size has no cursor.
            String id = size.startsWith("-") ? "" : "\"id\":\"a-" + frames.size() + "\",";
            frames.add("{" + id + "\"data\":\"" + "x".repeat(Math.abs(Integer.parseInt(size))) + "\"}");
        }
        byte[] bytes = String.join("", frames).getBytes(UTF_8);
        ParsedChunk chunk = ParsedChunk.Cache.perThread().get().begin(bytes, 0, bytes.length);
        int at = 0;
        for (String frame : frames) {
            chunk.addMessage(at, at + frame.length());
            at += frame.length();
        }
        CursorTracker cursor = new CursorTracker(PROTOCOL.ws().cursor());

        cursor.readFrames(chunk);

        assertThat(cursor.addTo("/", new DefaultHttpHeaders())).isEqualTo("/?after=" + last);
    }

    @Test
    void aSocketResumesFromItsLastMessageOfAnySize() {
        CursorTracker cursor = new CursorTracker(PROTOCOL.ws().cursor());
        List<String> resumed = new ArrayList<>();
        int[] sizes = {10, 5000, 10, 10};
        for (int n = 0; n < sizes.length; n++) {
            byte[] frame = ("{\"id\":\"a-" + n + "\",\"data\":\"" + "x".repeat(sizes[n]) + "\"}").getBytes(UTF_8);
            byte[] padded = new byte[7 + frame.length];
            System.arraycopy(frame, 0, padded, 7, frame.length);
            cursor.readFrame(padded, 7, padded.length, 1);
            cursor.readFrame(new byte[] {'2'}, 0, n % 2, 0);
            resumed.add(cursor.addTo("/?x", new DefaultHttpHeaders()));
        }

        assertThat(resumed).containsExactly("/?x&after=a-0", "/?x&after=a-1", "/?x&after=a-2", "/?x&after=a-3");
    }
}
