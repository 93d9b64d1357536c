package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Locale;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Connections that broke, and what came of them.
 *
 * @param late those that broke after the drain, too late for the lab to wait for their clients
 * @param retries publishes that were sent again
 * @param paused clients between two event streams, the first of which ended in good order
 * @param lastFailure why the latest attempt to reconnect failed
 * @param hint what may explain that no message arrives, though nothing failed
 */
@API(status = INTERNAL)
public record Breaks(
        Failures all,
        long late,
        long reconnects,
        long gaveUp,
        long paused,
        Failures retries,
        @Nullable String lastFailure,
        @Nullable String hint) {

    /** Connections that are broken now. */
    public long stillAway() {
        return all.count() - reconnects;
    }

    /** Whether any client is between two connections, and means to reconnect. */
    public boolean awaitsAnyone() {
        return paused > 0 || stillAway() > gaveUp;
    }

    /** Whether a client that broke before the drain ended is still trying to reconnect. */
    public boolean awaitsEarlierBreaks() {
        return stillAway() - late > gaveUp;
    }

    /**
     * What fails the run, if anything does. A long poll that has reconnected shows no sign of it until a message comes,
     * so polls that are away count only where messages are missing too.
     */
    public Optional<String> trouble(boolean polls, boolean messagesMissing) {
        long away = messagesMissing ? stillAway() : polls ? gaveUp : Math.max(gaveUp, stillAway() - late);
        if (away <= 0) {
            return Optional.empty();
        }
        String first = all.cause().orElse("");
        return Optional.of(String.format(
                Locale.ROOT,
                "%,d %s: %s%s",
                away,
                polls
                        ? "clients' polls failed and got no answer afterwards"
                        : "connections broke and did not come back",
                first,
                lastFailure == null || lastFailure.equals(first) ? "" : "; at the last attempt, " + lastFailure));
    }

    Breaks plus(Breaks other) {
        return new Breaks(
                all.plus(other.all),
                late + other.late,
                reconnects + other.reconnects,
                gaveUp + other.gaveUp,
                paused + other.paused,
                retries.plus(other.retries),
                lastFailure == null ? other.lastFailure : lastFailure,
                hint == null ? other.hint : hint);
    }
}
