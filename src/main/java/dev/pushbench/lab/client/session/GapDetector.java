package dev.pushbench.lab.client.session;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.measure.ByteSearch;
import dev.pushbench.lab.measure.Ledger;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Recognises a server's notices of messages that it cannot deliver. */
@API(status = INTERNAL)
public final class GapDetector {
    /** Characters that stand for themselves, less a last one that a quantifier could take away. */
    private static final Pattern LITERAL_START = Pattern.compile("[\\w\":,=<> -]*(?![?*{])");

    private final @Nullable Pattern pattern;

    /** What every notice begins with. Looking for it first spares nearly every poll the slower pattern. */
    private final byte[] start;

    /** The place in that of the character to look for. Letters and quotes are everywhere in messages. */
    private final int anchor;

    public GapDetector(@Nullable Pattern pattern) {
        this.pattern = pattern;
        Matcher literal = LITERAL_START.matcher(
                pattern == null || pattern.flags() != 0 || pattern.pattern().contains("|") ? "" : pattern.pattern());
        String text = literal.lookingAt() ? literal.group() : "";
        this.start = text.getBytes(US_ASCII);
        this.anchor = Math.max(0, text.indexOf(':'));
    }

    /** The one that all the site's clients share. */
    public static GapDetector of(ClientContext client) {
        return client.site()
                .shared(
                        GapDetector.class,
                        target -> new GapDetector(target.protocol().gap()));
    }

    public void announce(byte[] bytes, int from, int to, Inbox inbox) {
        if (pattern == null || !hasStart(bytes, from, to)) {
            return;
        }
        Matcher notice = pattern.matcher(new String(bytes, from, to - from, UTF_8));
        while (notice.find()) {
            String count = notice.groupCount() == 0 ? null : notice.group(1);
            inbox.gap(count != null && count.matches("\\d{1,18}") ? Long.parseLong(count) : Ledger.UNCOUNTED);
        }
    }

    private boolean hasStart(byte[] bytes, int from, int to) {
        if (start.length == 0) {
            return true;
        }
        char wanted = (char) start[anchor];
        int limit = to - (start.length - anchor - 1);
        for (int at = from + anchor;
                at < limit && (at = ByteSearch.either(bytes, at, limit, wanted, wanted)) < limit;
                at++) {
            int first = at - anchor;
            if (bytes[first] == start[0] && Arrays.equals(bytes, first, first + start.length, start, 0, start.length)) {
                return true;
            }
        }
        return false;
    }
}
