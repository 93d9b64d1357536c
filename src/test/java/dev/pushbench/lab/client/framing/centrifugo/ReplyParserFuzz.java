package dev.pushbench.lab.client.framing.centrifugo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A publication's data is found wherever it stands and whatever it holds. Any other input is read or refused with a cause. */
public final class ReplyParserFuzz {

    private ReplyParserFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String string = JsonMapper.shared().writeValueAsString(new String(input, ISO_8859_1));
        for (String data : List.of(string, "{\"data\":[" + string + "]}", String.valueOf(input.length), "null")) {
            for (String fields : List.of("\"offset\":7,\"data\":" + data, "\"data\" : " + data + " , \"offset\":7")) {
                byte[] frame = ("{}\n{\"push\":{\"pub\":{" + fields + "}}}\n{}").getBytes(UTF_8);
                Reply.Publication found = ((Reply.Pushed) ReplyParser.parse(frame, 3, frame.length - 3)).publication();
                assertThat(new String(frame, found.from(), found.to() - found.from(), UTF_8))
                        .isEqualTo(data);
                assertThat(found.offset()).isEqualTo(7);
            }
        }
        try {
            if (ReplyParser.parse(input, 0, input.length) instanceof Reply.Pushed push) {
                assertThat(new int[] {
                            0, push.publication().from(), push.publication().to(), input.length
                        })
                        .isSorted();
            }
        } catch (LabException refusal) {
            assertThat(refusal.getMessage()).startsWith("the server sent");
        }
    }
}
