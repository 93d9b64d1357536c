package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apiguardian.api.API;

/** The times at which one event loop was behind with its work, as a steady beat of tasks shows them. For that loop only. */
@API(status = INTERNAL)
public final class Stalls {
    /** A stall this long may have held a message at any step of its way, such as a handshake or a poll's request. */
    private static final long PAUSE_NANOS = 100_000_000;

    private static final int MOST_PAUSES = 1024;

    /** The latest first. */
    private final Deque<Span> pauses = new ArrayDeque<>();

    private boolean beating;
    private long shortFromNanos;
    private long shortToNanos;
    private long nextDueNanos;

    private record Span(long fromNanos, long toNanos) {}

    /** Notes a beat: when it was due, when it ran, and when the next is due. */
    public void beat(long dueNanos, long ranNanos, long nextDueNanos) {
        boolean pause = ranNanos - dueNanos >= PAUSE_NANOS;
        if (pause) {
            if (pauses.size() == MOST_PAUSES) {
                pauses.removeLast();
            }
            pauses.addFirst(new Span(dueNanos, ranNanos));
        }
        this.shortFromNanos = pause ? ranNanos : dueNanos;
        this.shortToNanos = ranNanos;
        this.nextDueNanos = nextDueNanos;
        this.beating = true;
    }

    /**
     * How long the loop may have held up a message that is read now, up to its arrival. Of the short stalls only the
     * last two count: what was waiting during an earlier one has been read since.
     */
    public long heldSince(long fromNanos, long arrivalNanos) {
        if (!beating) {
            return 0;
        }
        long held = overlap(nextDueNanos, arrivalNanos, fromNanos, arrivalNanos)
                + overlap(shortFromNanos, shortToNanos, fromNanos, arrivalNanos);
        Span latest = pauses.peekFirst();
        if (latest != null && latest.toNanos - fromNanos > 0) {
            for (Span pause : pauses) {
                if (pause.toNanos - fromNanos <= 0) {
                    break;
                }
                held += overlap(pause.fromNanos, pause.toNanos, fromNanos, arrivalNanos);
            }
        }
        return held;
    }

    private static long overlap(long startNanos, long endNanos, long fromNanos, long toNanos) {
        return Math.max(0, Math.min(endNanos - startNanos, endNanos - fromNanos) - Math.max(0, endNanos - toNanos));
    }
}
