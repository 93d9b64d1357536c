package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** However the bytes are cut, the parser agrees with a plain reading of the HTML standard. */
public final class EventStreamFuzz {

    private EventStreamFuzz() {}

    private record Reading(List<String> events, String lastEventId, long retryMillis) {}

    public static void fuzzerTestOneInput(byte[] input) {
        Reading expected = byTheStandard(new String(input, ISO_8859_1));
        for (int piece : new int[] {1, 3, input.length + 1}) {
            List<String> events = new ArrayList<>();
            EventStreamParser parser = new EventStreamParser(
                    (bytes, from, to) -> events.add(new String(bytes, from, to - from, ISO_8859_1)));
            for (int at = 0; at < input.length; at += piece) {
                parser.feed(input, at, Math.min(at + piece, input.length));
            }
            assertThat(new Reading(events, parser.lastEventId(), parser.retryMillis()))
                    .isEqualTo(expected);
        }
    }

    /** The stream has one char for each byte. */
    private static Reading byTheStandard(String stream) {
        String[] lines = stream.replaceFirst("^\u00EF\u00BB\u00BF", "").split("\r\n|\r|\n", -1);
        List<String> events = new ArrayList<>();
        List<String> data = new ArrayList<>();
        String id = "";
        String lastEventId = "";
        double retry = -1;
        for (String line : Arrays.copyOf(lines, lines.length - 1)) {
            String[] field = line.split(": ?", 2);
            String value = field.length == 2 ? field[1] : "";
            if (line.isEmpty()) {
                lastEventId = id;
                if (!data.isEmpty()) {
                    events.add(String.join("\n", data));
                }
                data.clear();
            } else if (field[0].equals("data")) {
                data.add(value);
            } else if (field[0].equals("id") && !value.contains("\0")) {
                id = value;
            } else if (field[0].equals("retry") && value.matches("[0-9]+")) {
                retry = Math.min(Double.parseDouble(value), (double) EventStreamParser.LONGEST_RETRY_MILLIS);
            }
        }
        return new Reading(events, lastEventId, (long) retry);
    }
}
