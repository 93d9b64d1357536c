package dev.pushbench.server.wire;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Gap;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.TopicLog;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Makes batches within the memory budget. All readers of the same large slice share one buffer, on whatever thread, for
 * as long as any of them holds it. When there is no room, a reader gets a small batch instead. Any thread may call.
 */
@API(status = INTERNAL)
public final class Batches {
    /**
     * What a reader wants.
     *
     * @param opening whether the batch begins a stream, with {@code ready}
     * @param copied whether each reader's bytes are copied once more on their way, as by TLS
     */
    public record Shape(WireFormat format, int limit, boolean opening, boolean copied) {
        public static Shape ofPoll(int limit, boolean copied) {
            return new Shape(WireFormat.POLL, limit, false, copied);
        }

        public Shape asOpening() {
            return new Shape(format, limit, true, copied);
        }
    }

    private record Key(TopicLog log, Cursor from, @Nullable Gap gap, Cursor to, WireFormat format, boolean opening) {}

    private final Map<Key, SharedBuffer> shared = new ConcurrentHashMap<>();
    private final Account account;

    public Batches(Account account) {
        this.account = account;
    }

    /** Under a budget of the default size that nothing else draws on. */
    public Batches() {
        this(MemoryBudget.of(MemoryBudget.defaultBytes()).outbound());
    }

    /**
     * What follows {@code start}, or null if the next message is large and has to wait for room. An opening never waits,
     * since it can go without messages.
     */
    public @Nullable Batch read(TopicLog log, Start start, Shape shape, ByteBufAllocator allocator) {
        return encode(log, start, shape.format.read(log, start, shape.limit), shape, allocator);
    }

    /** A poll's reply with a slice that was read from {@code start}. Throws a {@link CapacityException} if it has no room. */
    public Batch reply(TopicLog log, Start start, Slice slice, Shape shape, ByteBufAllocator allocator) {
        Batch batch = encode(log, start, slice, shape, allocator);
        if (batch == null) {
            throw account.refusal();
        }
        return batch;
    }

    public Batch reply(TopicLog log, Start start, Shape shape, ByteBufAllocator allocator) {
        return reply(log, start, shape.format.read(log, start, shape.limit), shape, allocator);
    }

    /** Whether a reader of this shape may be given a batch that is encoded already. */
    public boolean hasRoomFor(Batch batch, Shape shape) {
        return !shape.copied || hasRoomForCopy(batch.bytes().readableBytes(), true);
    }

    private @Nullable Batch encode(TopicLog log, Start start, Slice wanted, Shape shape, ByteBufAllocator allocator) {
        Slice slice = wanted;
        while (true) {
            int bytes = WireFormat.sizeOf(slice);
            if (bytes <= Account.SMALL_BYTES) {
                return encode(slice, shape, allocator);
            }
            Key key = new Key(log, slice.from(), slice.gap(), slice.cursor(), shape.format, shape.opening);
            SharedBuffer buffer = !shape.copied || hasRoomForCopy(bytes, shared.containsKey(key))
                    ? share(key, slice, bytes, shape, allocator)
                    : null;
            if (buffer != null) {
                List<Message> messages = slice.messages();
                return new Batch(
                        buffer.duplicate(),
                        messages.size(),
                        slice.gap(),
                        slice.position(),
                        messages.get(0).arrivalNanos());
            }
            int fitting = WireFormat.countWithin(slice, Account.SMALL_BYTES);
            if (fitting == 0 && !shape.opening) {
                return null;
            }
            slice = shape.format.read(log, start, fitting);
        }
    }

    private boolean hasRoomForCopy(int bytes, boolean encoded) {
        return bytes <= Account.SMALL_BYTES || account.hasRoomFor(encoded ? bytes : 2L * bytes);
    }

    private @Nullable SharedBuffer share(Key key, Slice slice, int bytes, Shape shape, ByteBufAllocator allocator) {
        return shared.compute(key, (same, known) -> {
            if (known != null && known.tryRetain()) {
                return known;
            }
            Lease lease = account.lease();
            if (!lease.tryResize(bytes)) {
                return null;
            }
            try {
                return new SharedBuffer(encode(slice, shape, allocator).bytes(), () -> {
                    lease.close();
                    shared.computeIfPresent(key, (freed, newest) -> newest.refCnt() == 0 ? null : newest);
                });
            } catch (RuntimeException | OutOfMemoryError failed) {
                lease.close();
                throw failed;
            }
        });
    }

    private static Batch encode(Slice slice, Shape shape, ByteBufAllocator allocator) {
        return shape.opening ? shape.format.encodeOpening(slice, allocator) : shape.format.encode(slice, allocator);
    }
}
