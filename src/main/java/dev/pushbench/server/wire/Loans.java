package dev.pushbench.server.wire;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Lends slices to writers that send straight from the log's arrays. A slice may outlive its place in the log, so it
 * counts in the memory budget, once for all who hold it. Any thread may call.
 */
@API(status = INTERNAL)
public final class Loans {
    public record Loan(Slice slice, Runnable giveBack) implements AutoCloseable {
        @Override
        public void close() {
            giveBack.run();
        }
    }

    private record Key(Message first, int messages) {}

    private record Shared(Lease lease, int holders) {}

    private final Map<Key, Shared> shared = new ConcurrentHashMap<>();
    private final Account account;

    public Loans(Account account) {
        this.account = account;
    }

    /**
     * Lends what {@code read} gives for a number of messages: as many as it likes, or without room as many as make a
     * small buffer. Null if the next message is large and has to wait.
     *
     * @param copies how many copies of each message the writer makes for its client alone
     */
    public @Nullable Loan borrow(IntFunction<Slice> read, int copies) {
        Slice slice = read.apply(Integer.MAX_VALUE);
        while (true) {
            int bytes = WireFormat.sizeOf(slice);
            Loan loan = bytes > Account.SMALL_BYTES && copies == 0 ? share(slice, bytes) : own(slice, bytes, copies);
            int fitting = loan == null ? WireFormat.countWithin(slice, Account.SMALL_BYTES) : 0;
            if (fitting == 0) {
                return loan;
            }
            slice = read.apply(fitting);
        }
    }

    private @Nullable Loan own(Slice slice, int bytes, int copies) {
        Lease lease = account.lease();
        long total = (copies + 1L) * bytes;
        if (bytes <= Account.SMALL_BYTES) {
            lease.resize(total);
        } else if (!lease.tryResize(total)) {
            return null;
        }
        return new Loan(slice, lease::close);
    }

    private @Nullable Loan share(Slice slice, int bytes) {
        Key key = new Key(slice.messages().get(0), slice.messages().size());
        Shared granted = shared.compute(key, (same, known) -> {
            if (known != null) {
                return new Shared(known.lease, known.holders + 1);
            }
            Lease lease = account.lease();
            return lease.tryResize(bytes) ? new Shared(lease, 1) : null;
        });
        return granted == null ? null : new Loan(slice, () -> shared.computeIfPresent(key, Loans::leave));
    }

    private static @Nullable Shared leave(Key key, Shared known) {
        if (known.holders > 1) {
            return new Shared(known.lease, known.holders - 1);
        }
        known.lease.close();
        return null;
    }
}
