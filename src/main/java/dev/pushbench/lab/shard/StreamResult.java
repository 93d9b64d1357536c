package dev.pushbench.lab.shard;

import dev.pushbench.lab.result.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What streamed replies gave, beyond the counts of delivery.
 *
 * @param firstToken its missing are the replies that did not finish and had no token
 * @param unended how many of the failed replies were still open when the drain ended
 * @param remark an event of a finished reply that had no token
 */
public record StreamResult(
        Streams counts,
        Times firstToken,
        Times tokenGap,
        Failures truncated,
        Failures failed,
        long unended,
        @Nullable String remark) {

    /** What fails the run. */
    public List<String> troubles() {
        List<String> troubles = new ArrayList<>();
        truncated.cause().ifPresent(cause -> troubles.add(share(truncated, "truncated") + cause));
        failed.cause().ifPresent(cause -> troubles.add(share(failed, "failed") + cause));
        if (troubles.isEmpty() && counts.tokens() == 0) {
            troubles.add("no reply had a token where the target's 'token' says"
                    + (remark == null ? "" : "; one had the event '" + remark + "'"));
        }
        return troubles;
    }

    private String share(Failures failures, String what) {
        return String.format(Locale.ROOT, "%,d of %,d replies %s: ", failures.count(), counts.started(), what);
    }

    StreamResult plus(StreamResult other) {
        return new StreamResult(
                counts.plus(other.counts),
                firstToken.plus(other.firstToken),
                tokenGap.plus(other.tokenGap),
                truncated.plus(other.truncated),
                failed.plus(other.failed),
                unended + other.unended,
                remark == null ? other.remark : remark);
    }
}
