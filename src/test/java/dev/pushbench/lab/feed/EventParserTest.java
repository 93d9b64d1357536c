package dev.pushbench.lab.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Protocol;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventParserTest {
    private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");

    private static Protocol.Source json(String path) {
        return new Protocol.Source.Json(List.of(path.split("\\.")));
    }

    private static Protocol.Source match(String pattern) {
        return new Protocol.Source.Match(Pattern.compile(pattern));
    }

    private static EventParser.Parsed parse(Events events, String frame) {
        byte[] bytes = ("##" + frame + "##").getBytes(UTF_8);
        return new EventParser(events).parse(bytes, 2, bytes.length - 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"seq\":1,\"s\":\"A\"},{\"seq\":2,\"s\":\"B\"}]",
                "{\"seq\":1,\"s\":\"A\"}\n{\"seq\":2,\"s\":\"B\"}\n",
                "[{\"seq\":\"1\",\"s\":\"A\"},{\"ping\":true},null,{\"seq\":2.0,\"s\":\"B\"}]",
                "[\"{\\\"seq\\\":1,\\\"s\\\":\\\"A\\\"}\",{\"seq\":2,\"s\":\"B\"}]"
            })
    void findsEachEventHoweverTheyAreBatched(String frame) {
        assertThat(parse(new Events(null, null, json("seq"), json("s"), null, null), frame)
                        .events())
                .containsExactly(new Event("A", 1, null), new Event("B", 2, null));
    }

    @Test
    void reachesIntoListsAndIntoJsonThatIsCarriedAsAString() {
        Events events = new Events(null, List.of("page", "items"), json("data.ids.1"), null, null, null);

        assertThat(parse(events, "{\"page\":{\"items\":[{\"data\":\"{\\\"ids\\\":[7,9007199254740993]}\"}]}}")
                        .events())
                .containsExactly(new Event("", 9_007_199_254_740_993L, null));
        assertThat(parse(new Events(null, null, json("1.n"), null, null, null), "[\"price\",{\"n\":4}]")
                        .events())
                .containsExactly(new Event("", 4, null));
    }

    @Test
    void pairsTheMatchesOfPatterns() {
        Events events = new Events(null, null, match("#(\\d+)"), match("([A-Z]+)#"), null, null);

        assertThat(parse(events, "EUR#5 USD#8").events())
                .containsExactly(new Event("EUR", 5, null), new Event("USD", 8, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1772452800000",
                "1772452800000.0",
                "1.7724528E12",
                "\"1772452800000\"",
                "\"2026-03-02T12:00:00Z\"",
                "\"2026-03-02t12:00:00.000z\"",
                "\"2026-03-02 13:00:00+01:00\"",
                "\"2026-03-02T07:00:00-0500\""
            })
    void readsATimeAsServersWriteIt(String time) {
        assertThat(parse(new Events(null, null, json("n"), null, json("t"), null), "{\"n\":1,\"t\":" + time + "}")
                        .events())
                .containsExactly(new Event("", 1, NOON));
    }

    @Test
    void saysWhatItCannotRead() {
        Events events = new Events(null, null, json("n"), null, json("t"), null);

        assertThat(parse(events, "{\"n\":\"1-0\"}").unreadable()).isEqualTo("the sequence '1-0' is not a whole number");
        assertThat(parse(events, "{\"n\":1,\"t\":\"2026-03-02T12:00:00\"}").unreadable())
                .endsWith("ISO 8601 with a zone");
        assertThat(parse(events, "<html>")).isEqualTo(new EventParser.Parsed(List.of(), null, "<html>"));
    }

    @Test
    void knowsAnEventWithNoSequenceByItsContent() {
        Events events = new Events(null, List.of("items"), null, null, null, Pattern.compile("ping"));

        List<Event> batch =
                parse(events, "{\"items\":[\"a\",\"ping 7\",\"b\"]}").events();

        assertThat(batch).hasSize(2).doesNotHaveDuplicates();
        assertThat(parse(events, "{\"cursor\":9,\"items\":[\"b\"]}").events()).containsExactly(batch.get(1));
    }
}
