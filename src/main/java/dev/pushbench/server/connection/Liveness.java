package dev.pushbench.server.connection;

import dev.pushbench.server.config.Settings;
import java.util.concurrent.TimeUnit;

/** Judges a connection by comparing its byte counts from one check to the next, so that writes need no clock. */
public final class Liveness {
    public enum Verdict {
        ACTIVE,
        IDLE,
        STALLED
    }

    public record Limits(long heartbeatNanos, long stallNanos) {
        public static Limits of(Settings settings) {
            return new Limits(
                    settings.heartbeat().toNanos(), settings.stallTimeout().toNanos());
        }

        public long checkIntervalNanos() {
            return Math.max(Math.min(heartbeatNanos, stallNanos) / 8, TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    private long lastWritten;
    private long lastTaken;
    private long writtenAtNanos;
    private long takenAtNanos;
    private long pingedAtNanos;
    private boolean replyDue;
    private boolean wasWaiting;

    public Liveness(long nowNanos) {
        writtenAtNanos = nowNanos;
    }

    public Verdict check(long nowNanos, long bytesWritten, long bytesWaiting, Limits limits) {
        if (bytesWritten != lastWritten) {
            lastWritten = bytesWritten;
            // The write may be a whole interval old, and a heartbeat had better be early than late.
            writtenAtNanos = nowNanos - limits.checkIntervalNanos();
        }
        long taken = bytesWritten - bytesWaiting;
        if (!wasWaiting || taken > lastTaken) {
            takenAtNanos = nowNanos;
        }
        lastTaken = taken;
        wasWaiting = bytesWaiting > 0;
        if (wasWaiting) {
            pingedAtNanos = nowNanos; // A ping may be among the waiting bytes.
            return nowNanos - takenAtNanos >= limits.stallNanos() ? Verdict.STALLED : Verdict.ACTIVE;
        }
        if (replyDue && nowNanos - pingedAtNanos >= limits.stallNanos()) {
            return Verdict.STALLED;
        }
        long silenceByNextCheck = nowNanos - writtenAtNanos + limits.checkIntervalNanos();
        return silenceByNextCheck > limits.heartbeatNanos() ? Verdict.IDLE : Verdict.ACTIVE;
    }

    public void heartbeatSent(long nowNanos, long bytesWritten, boolean expectsReply) {
        lastWritten = bytesWritten;
        writtenAtNanos = nowNanos;
        if (expectsReply && !replyDue) {
            replyDue = true;
            pingedAtNanos = nowNanos;
        }
    }

    public void heard() {
        replyDue = false;
    }
}
