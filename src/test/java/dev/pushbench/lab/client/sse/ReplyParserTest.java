package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.ReplySyntax;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ReplyParserTest {

    private static final Protocol.Source TEXT = new Protocol.Source.Json(List.of("text"));

    private static List<String> read(List<Protocol.Source> tokens, String done, boolean eventStream, String body) {
        return ReplyParserFuzz.read(
                new ReplySyntax(tokens, done == null ? null : Pattern.compile(done), null),
                eventStream,
                body.getBytes(UTF_8),
                3);
    }

    @Test
    void aModelThatWritesTheMarkHasNotEndedItsReply() {
        assertThat(read(List.of(TEXT), "\\[DONE]", true, "data: {\"text\":\"[DONE]\"}\n\ndata: {\"text\":\"é\"}\n\n"))
                .containsExactly("[DONE]", "é", "GOING");
    }

    @Test
    void theEndOfPlainTextIsNoTokenAndNothingAfterItCounts() {
        assertThat(read(List.of(), "\\[DONE]", true, ": ping\n\ndata: a\n\ndata: [DONE]\n\ndata: b\n\n"))
                .containsExactly("a", "DONE");
    }

    @Test
    void anEventsNameCanBeTheMarkWithOrWithoutData() {
        assertThat(read(List.of(TEXT), "event: stop", true, "event: delta\ndata: {\"text\":\"a\"}\n\nevent:stop\n\n"))
                .containsExactly("a", "DONE");
        assertThat(read(List.of(TEXT), "event: stop", true, "event: error\ndata: busy\n\nevent: stop\ndata: {}\n\n"))
                .containsExactly("ERROR busy");
    }

    @Test
    void anEventStreamIsKnownByItsFirstLineAndMayLackItsLastLineBreak() {
        assertThat(read(List.of(TEXT), "DONE", false, "\r\ndata: {\"text\":\r\ndata: \"a\"}\r\n\r\ndata: [DONE]"))
                .containsExactly("a", "DONE");
    }

    @Test
    void withNoMarkTheEndOfTheBodyIsTheEnd() {
        assertThat(
                        read(
                                List.of(TEXT, new Protocol.Source.Json(List.of("thought"))),
                                null,
                                false,
                                "{\"text\":null,\"thought\":\"a\",\"error\":null}\r\n\n{\"text\":\"\\\"error\\\"\",\"error\":false}"))
                .containsExactly("a", "\"error\"", "DONE");
    }

    @Test
    void anErrorOrAPageIsNoReply() {
        assertThat(read(List.of(), null, false, "{\"error\":\"no such model\"}\n"))
                .containsExactly("ERROR {\"error\":\"no such model\"}");
        assertThat(read(List.of(), null, false, "\n<!doctype html>\nSign in")).containsExactly("ERROR <!doctype html>");
    }
}
