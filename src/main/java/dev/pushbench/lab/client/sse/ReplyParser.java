package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.JsonPath;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import dev.pushbench.lab.measure.ByteSearch;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.ReplySyntax;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds the tokens and the end of one streamed reply, in an event stream or in lines, however the bytes are cut up. */
final class ReplyParser {

    private static final byte[] BLANK_LINE = {'\n', '\n'};
    private static final Pattern FIELD = Pattern.compile("\uFEFF?(data|event|id|retry)?:");

    private final ReplySyntax syntax;
    private final Consumer<String> tokens;
    private final EventStreamParser events;
    private final MessageBuffer line;
    private final boolean eventStream;

    private boolean begun;
    private boolean linesAreFields;
    private String name = "";
    private String remark = "";
    private State state = State.GOING;

    enum State {
        GOING,
        DONE,
        /** The reply has reported an error, or is a page. */
        ERROR
    }

    /** What does not call itself an event stream is read as one too, if it begins like one. */
    ReplyParser(ReplySyntax syntax, boolean eventStream, InputBudget budget, Consumer<String> tokens) {
        this.syntax = syntax;
        this.tokens = tokens;
        this.eventStream = eventStream;
        this.line = new MessageBuffer(budget);
        this.events =
                new EventStreamParser(budget, (bytes, from, to) -> event(new String(bytes, from, to - from, UTF_8)));
        events.reportNames((bytes, from, to) -> name = "event: " + new String(bytes, from, to - from, UTF_8));
    }

    /** Loads the JSON reader, which would otherwise hold up the first replies of a run with no warm-up. */
    static void prime() {
        byte[] json = "{\"a\":[\"b\"],\"error\":null}".getBytes(UTF_8);
        JsonPath.find(json, 0, json.length, List.of("a", "0"));
        isUsualError("", new String(json, UTF_8));
    }

    void feed(byte[] bytes, int from, int to) {
        if (eventStream) {
            events.feed(bytes, from, to);
            return;
        }
        for (int start = from; start < to; ) {
            int end = ByteSearch.either(bytes, start, to, '\n', '\n');
            line.append(bytes, start, end);
            if (end < to) {
                endLine();
            }
            start = end + 1;
        }
    }

    /** The body has ended in good order, and its last event need not have a line break after it. */
    void end() {
        endLine();
        events.feed(BLANK_LINE, 0, BLANK_LINE.length);
        if (state == State.GOING && syntax.done() == null) {
            state = State.DONE;
        }
    }

    State state() {
        return state;
    }

    /** The error, or else the last event if that was neither a token nor the end. It may say what went wrong. */
    String remark() {
        return remark;
    }

    void release() {
        line.release();
        events.restart();
    }

    private void endLine() {
        String text = new String(line.array(), 0, line.length(), UTF_8).strip();
        if (!begun && !text.isEmpty()) {
            begun = true;
            linesAreFields = FIELD.matcher(text).lookingAt();
            if (text.startsWith("<")) {
                state = State.ERROR;
                remark = text;
            }
        }
        if (linesAreFields) {
            line.append((byte) '\n');
            events.feed(line.array(), 0, line.length());
        } else if (!text.isEmpty()) {
            event(text);
        }
        line.clear();
    }

    private void event(String data) {
        String named = name;
        name = "";
        if (state != State.GOING || (named.isEmpty() && data.isEmpty())) {
            return;
        }
        Token token = token(data);
        if (syntax.error() == null ? isUsualError(named, data) : marks(syntax.error(), named, data, token)) {
            state = State.ERROR;
            remark = data.isEmpty() ? named : data;
            return;
        }
        Pattern done = syntax.done();
        if (done != null && marks(done, named, data, token)) {
            state = State.DONE;
        }
        if (token != null && (state == State.GOING || token.isField())) {
            remark = "";
            tokens.accept(token.text());
        } else if (state == State.GOING && !data.isEmpty()) {
            remark = data;
        }
    }

    /** @param isField whether it is a field of the event's JSON, which the model wrote and the server did not */
    private record Token(String text, boolean isField) {}

    private @Nullable Token token(String data) {
        for (Protocol.Source source : syntax.tokens()) {
            if (source instanceof Protocol.Source.Json field) {
                byte[] json = data.getBytes(UTF_8);
                String text = JsonPath.find(json, 0, json.length, field.path());
                if (text != null && !text.isEmpty()) {
                    return new Token(text, true);
                }
            } else if (source instanceof Protocol.Source.Match match) {
                Matcher found = match.pattern().matcher(data);
                String text = found.find() ? found.group(1) : null;
                if (text != null && !text.isEmpty()) {
                    return new Token(text, false);
                }
            }
        }
        return syntax.tokens().isEmpty() && !data.isEmpty() ? new Token(data, false) : null;
    }

    /** A model that writes the mark in its text has not ended its reply by that. */
    private static boolean marks(Pattern mark, String name, String data, @Nullable Token token) {
        if (!name.isEmpty() && mark.matcher(name).find()) {
            return true;
        }
        return mark.matcher(data).find()
                && (token == null
                        || !token.isField()
                        || !mark.matcher(token.text()).find());
    }

    /** As the common APIs report an error once their status has gone out. */
    private static boolean isUsualError(String name, String data) {
        try {
            JsonNode error = data.contains("\"error\"")
                    ? JsonMapper.shared().readTree(data).get("error")
                    : null;
            if (error != null && (error.isString() ? !error.stringValue().isEmpty() : !error.isEmpty())) {
                return true;
            }
        } catch (JacksonException notJson) {
            // Its name may still say so.
        }
        return name.equals("event: error");
    }
}
