package dev.pushbench.lab.client.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Protocol.Cursor;
import dev.pushbench.lab.targetfile.Protocol.Source;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.List;
import java.util.regex.Pattern;

/** Whatever a server answers, a cursor that was found is sent back, and adds nothing else to the query. */
public final class CursorTrackerFuzz {

    private static final String WITH_CURSOR = "/\\?after=[\\w.*%+-]*";
    private static final Source FIELD = new Source.Json(List.of("at", "cursor"));
    private static final Source PATTERN = new Source.Match(Pattern.compile("\"cursor\":\"([^\"]*)\""));

    private CursorTrackerFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        for (Source source : List.of(FIELD, PATTERN)) {
            CursorTracker poll = new CursorTracker(new Cursor(source, "after", false, null));
            boolean found = poll.readReply(name -> null, input, 0, input.length);
            assertThat(poll.addTo("/", new DefaultHttpHeaders())).matches(found ? WITH_CURSOR : "/");
        }
        for (int messages = 0; messages < 3; messages++) {
            CursorTracker stream = new CursorTracker(new Cursor(PATTERN, "after", false, "first"));
            stream.readFrame(input, 0, input.length, messages);
            assertThat(stream.addTo("/", new DefaultHttpHeaders())).matches(WITH_CURSOR);
        }
    }
}
