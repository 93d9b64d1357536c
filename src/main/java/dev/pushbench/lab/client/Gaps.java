package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.measure.Ledger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises a server's notices of messages that it cannot deliver. */
record Gaps(@Nullable Pattern pattern) {
    void announce(byte[] bytes, int from, int to, Inbox inbox) {
        if (pattern == null) {
            return;
        }
        Matcher notice = pattern.matcher(new String(bytes, from, to - from, UTF_8));
        while (notice.find()) {
            String count = notice.groupCount() == 0 ? null : notice.group(1);
            inbox.gap(count != null && count.matches("\\d{1,18}") ? Long.parseLong(count) : Ledger.UNCOUNTED);
        }
    }
}
