package dev.pushbench.server.budget;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apiguardian.api.API;

/**
 * A message that arrives in parts: a request's body, or a WebSocket's fragments. Memory is taken as bytes arrive, so a
 * declared length alone costs nothing. It stays counted until the upload is closed.
 */
@API(status = INTERNAL)
public final class Upload implements AutoCloseable {
    private static final byte[] EMPTY = {};

    private final Lease lease;
    private final int expectedBytes;
    private byte[] bytes = EMPTY;
    private int length;

    /** The array grows past {@code expectedBytes} only if that many do arrive. */
    public Upload(Account account, int expectedBytes) {
        this.lease = account.lease();
        this.expectedBytes = expectedBytes;
    }

    public int length() {
        return length;
    }

    /** Throws a {@link CapacityException} if there is no room for the part. */
    public void append(ByteBuffer part) {
        int needed = length + part.remaining();
        if (needed > bytes.length) {
            // Doubling must not make a small message a large buffer, which could be refused.
            int most = needed <= Account.SMALL_BYTES ? Math.min(expectedBytes, Account.SMALL_BYTES) : expectedBytes;
            int capacity = (int) Math.max(needed, Math.min(most, 2L * bytes.length));
            lease.require(capacity);
            bytes = Arrays.copyOf(bytes, capacity);
        }
        part.get(bytes, length, needed - length);
        length = needed;
    }

    /** Hands over all that was appended. */
    public byte[] take() {
        byte[] whole = length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
        bytes = EMPTY;
        length = 0;
        return whole;
    }

    @Override
    public void close() {
        lease.close();
    }
}
