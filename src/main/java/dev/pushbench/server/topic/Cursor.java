package dev.pushbench.server.topic;

import java.util.Optional;

/** A position in a topic: the id of the last message a client has. */
public record Cursor(String epoch, long n) {
    private static final int MOST_DIGITS = 18;

    /** Reads {@code [a-z0-9]+-[0-9]{1,18}}, without a regular expression because every poll brings one. */
    public static Optional<Cursor> parse(String text) {
        int dash = text.indexOf('-');
        int digits = text.length() - dash - 1;
        if (dash < 1 || digits < 1 || digits > MOST_DIGITS) {
            return Optional.empty();
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!(i == dash || (c >= '0' && c <= '9') || (i < dash && c >= 'a' && c <= 'z'))) {
                return Optional.empty();
            }
        }
        return Optional.of(new Cursor(text.substring(0, dash), Long.parseLong(text, dash + 1, text.length(), 10)));
    }

    @Override
    public String toString() {
        return epoch + '-' + n;
    }
}
