package dev.pushbench.server.connection;

import dev.pushbench.server.config.Settings;
import java.time.Duration;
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

        /** For connections that hold memory while the budget is overdrawn. */
        public Limits shortened() {
            return new Limits(heartbeatNanos, Math.min(stallNanos, SHORT_STALL.toNanos()));
        }

        public long checkIntervalNanos() {
            return Math.max(Math.min(heartbeatNanos, stallNanos) / 8, TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    private static final Duration SHORT_STALL = Duration.ofSeconds(1);

    private long lastWritten;
    private long lastTaken;
    private long writtenAtNanos;
    private long takenAtNanos;
    private long pingedAtNanos;
    private boolean replyDue;
    private boolean wasWaiting;
    private long receivedAtNanos;
    private boolean inputUnfinished;
    private boolean inputProgressed;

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

    /** Part of a request or message has arrived, and {@code unfinished} says whether more of it is due. */
    public void received(boolean unfinished) {
        inputUnfinished = unfinished;
        inputProgressed = true;
    }

    /** Whether a request or message has stayed unfinished for too long. Time does not count while nobody is {@code reading}. */
    public boolean isInputStalled(long nowNanos, boolean reading, Limits limits) {
        if (inputProgressed || !reading) {
            inputProgressed = false;
            receivedAtNanos = nowNanos;
        }
        return inputUnfinished && nowNanos - receivedAtNanos >= limits.stallNanos();
    }
}
