package dev.pushbench.lab.client.sse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.ReplySyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Whatever a server sends is read without an error, and the same however it is cut up. */
public final class ReplyParserFuzz {

    private static final List<ReplySyntax> SYNTAXES = List.of(
            new ReplySyntax(List.of(), null, null),
            new ReplySyntax(List.of(new Protocol.Source.Json(List.of("c", "0"))), Pattern.compile("DONE"), null),
            new ReplySyntax(
                    List.of(new Protocol.Source.Match(Pattern.compile("=([^ ]*)"))),
                    Pattern.compile("end"),
                    Pattern.compile("!")));

    private ReplyParserFuzz() {}

    public static void fuzzerTestOneInput(byte[] body) {
        for (ReplySyntax syntax : SYNTAXES) {
            for (boolean eventStream : List.of(true, false)) {
                assertThat(read(syntax, eventStream, body, 1)).isEqualTo(read(syntax, eventStream, body, body.length));
            }
        }
    }

    /** The tokens, and then how the reply ended. */
    static List<String> read(ReplySyntax syntax, boolean eventStream, byte[] body, int piece) {
        List<String> found = new ArrayList<>();
        ReplyParser parser = new ReplyParser(syntax, eventStream, InputBudget.ofThisProcess(), found::add);
        for (int at = 0; at < body.length; at += piece) {
            parser.feed(body, at, Math.min(body.length, at + piece));
        }
        parser.end();
        found.add((parser.state() + " " + parser.remark()).strip());
        return found;
    }
}
