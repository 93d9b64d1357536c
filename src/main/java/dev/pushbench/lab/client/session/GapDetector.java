package dev.pushbench.lab.client.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.measure.Ledger;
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
    private final String start;

    public GapDetector(@Nullable Pattern pattern) {
        this.pattern = pattern;
        Matcher literal = LITERAL_START.matcher(
                pattern == null || pattern.flags() != 0 || pattern.pattern().contains("|") ? "" : pattern.pattern());
        this.start = literal.lookingAt() ? literal.group() : "";
    }

    public void announce(byte[] bytes, int from, int to, Inbox inbox) {
        if (pattern == null || !new String(bytes, from, to - from, ISO_8859_1).contains(start)) {
            return;
        }
        Matcher notice = pattern.matcher(new String(bytes, from, to - from, UTF_8));
        while (notice.find()) {
            String count = notice.groupCount() == 0 ? null : notice.group(1);
            inbox.gap(count != null && count.matches("\\d{1,18}") ? Long.parseLong(count) : Ledger.UNCOUNTED);
        }
    }
}
