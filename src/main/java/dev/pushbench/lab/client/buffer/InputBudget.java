package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apiguardian.api.API;

/** The memory that the clients of one run share for messages that are still arriving. Any thread may use it. */
@API(status = INTERNAL)
public final class InputBudget {
    /** The largest frame, event or reply: four times the largest message, as envelopes escape and batch. */
    public static final int LARGEST_MESSAGE = 64 << 20;

    /** A buffer up to this size is not counted, so that small messages flow whatever large ones do. */
    static final int UNCOUNTED = 32 << 10;

    private final long limit;
    private final AtomicLong used = new AtomicLong();
    private volatile boolean ranOut;
    private volatile boolean sawOversized;

    public InputBudget(long limit) {
        this.limit = limit;
    }

    /** Half of the heap. The other half is for ledgers, and for the old copy of a buffer that grows. */
    public static InputBudget ofThisProcess() {
        return new InputBudget(Runtime.getRuntime().maxMemory() / 2);
    }

    /** Changes the size of one buffer, or throws and changes nothing. */
    public void resize(long fromBytes, long toBytes) {
        long growth = counted(toBytes) - counted(fromBytes);
        if (growth != 0 && used.addAndGet(growth) > limit && growth > 0) {
            used.addAndGet(-growth);
            ranOut = true;
            throw new InputLimitException(exhausted());
        }
    }

    private static long counted(long bytes) {
        return bytes > UNCOUNTED ? bytes : 0;
    }

    public void checkMessage(long bytes) {
        if (bytes > LARGEST_MESSAGE) {
            sawOversized = true;
            throw new InputLimitException("the server sent a message larger than the limit of 64 MB");
        }
    }

    /** Whether a client may keep a large buffer for its next message. */
    boolean isAmple() {
        return used.get() < limit / 4;
    }

    public long used() {
        return used.get();
    }

    /** The generator's own lack of memory. An oversized message shows that the server is what used it up. */
    public Optional<String> shortage() {
        return ranOut && !sawOversized ? Optional.of(exhausted()) : Optional.empty();
    }

    private String exhausted() {
        return String.format(
                Locale.ROOT,
                "messages that had not ended yet filled the %,d MB that the generator has for them",
                limit >> 20);
    }
}
