package dev.pushbench.server.topic;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in a topic: the id of the last message a client has. */
public record Cursor(String epoch, long n) {
    private static final Pattern SYNTAX = Pattern.compile("([a-z0-9]+)-([0-9]{1,18})");

    public static Optional<Cursor> parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        return parts.matches()
                ? Optional.of(new Cursor(parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return epoch + '-' + n;
    }
}
