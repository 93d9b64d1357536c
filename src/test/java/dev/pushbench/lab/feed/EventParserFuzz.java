package dev.pushbench.lab.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Protocol;
import java.util.List;
import java.util.regex.Pattern;

/** Whatever a server sends is read without an error, and the same whether or not the parser has seen it before. */
public final class EventParserFuzz {
    private static final Protocol.Source NUMBER = new Protocol.Source.Json(List.of("n"));
    private static final Protocol.Source TIME = new Protocol.Source.Json(List.of("t", "0"));
    private static final Protocol.Source WORD = new Protocol.Source.Match(Pattern.compile("=([^ ]*)"));

    private EventParserFuzz() {}

    public static void fuzzerTestOneInput(byte[] frame) {
        for (Events events : List.of(
                Events.PLAIN,
                new Events(null, null, NUMBER, WORD, TIME, null),
                new Events(null, List.of("items"), WORD, NUMBER, WORD, null))) {
            EventParser parser = new EventParser(events);
            EventParser.Parsed first = parser.parse(frame, 0, frame.length);
            parser.parse(frame, 0, frame.length / 2);

            assertThat(parser.parse(frame, 0, frame.length)).isEqualTo(first);
            assertThat(first.passedOver() == null || first.events().isEmpty()).isTrue();
        }
    }
}
