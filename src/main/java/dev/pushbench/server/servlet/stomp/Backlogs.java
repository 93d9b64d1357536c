package dev.pushbench.server.servlet.stomp;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.servlet.delivery.Senders;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.CloseStatus;

/**
 * Counts the queue that Spring keeps for each STOMP session to preserve its order. A queued message counts once, as
 * inbound, so that large publishes are refused while the queues are long. If small ones then overdraw the budget, the
 * sessions that are furthest behind are closed. Any thread may call.
 */
@Component
final class Backlogs {
    /** A queued message's own headers, which each subscription has. */
    private static final int BYTES_PER_ENTRY = 512;

    /** A message is encoded as a frame, which becomes a string. */
    private static final int COPIES = 3;

    private final Map<String, Backlog> bySession = new ConcurrentHashMap<>();
    private final AtomicLong published = new AtomicLong();
    private final MemoryBudget budget;
    private final Senders senders;

    Backlogs(MemoryBudget budget, Senders senders) {
        this.budget = budget;
        this.senders = senders;
    }

    Backlog open(String sessionId, Map<String, Object> sessionAttributes) {
        return bySession.computeIfAbsent(sessionId, id -> new Backlog(id, sessionAttributes));
    }

    @Nullable
    Backlog of(@Nullable String sessionId) {
        return sessionId == null ? null : bySession.get(sessionId);
    }

    /** Enters a message for each subscription that is about to get it. */
    Queued enqueue(int bytes, Collection<Backlog> subscriptions) {
        if (budget.inbound().isOverdrawn()) {
            long longest =
                    bySession.values().stream().mapToLong(Backlog::bytes).max().orElse(0);
            bySession.values().stream()
                    .filter(backlog -> backlog.bytes() > Math.max(Account.SMALL_BYTES, longest / 2))
                    .forEach(backlog ->
                            backlog.drop(() -> budget.inbound().refusal().getMessage()));
        }
        Queued message = new Queued(bytes);
        subscriptions.forEach(backlog -> backlog.add(message));
        return message;
    }

    /** A message in some sessions' queues. */
    final class Queued {
        private final long number = published.incrementAndGet();
        private final Lease lease = budget.inbound().lease();
        private final int bytes;
        private int entries;

        private Queued(int bytes) {
            this.bytes = bytes;
        }

        private synchronized void count(int change) {
            entries += change;
            lease.resize(entries == 0 ? 0 : bytes + (long) entries * BYTES_PER_ENTRY);
        }
    }

    /** One session's queue, from which one message at a time is sent. */
    final class Backlog {
        private final String sessionId;
        private final Map<String, Object> attributes;
        private final Deque<Queued> queue = new ArrayDeque<>(1);
        private final Lease copies = budget.outbound().lease();
        private final AtomicBoolean dropped = new AtomicBoolean();
        private long bytes;
        private boolean closed;

        private Backlog(String sessionId, Map<String, Object> attributes) {
            this.sessionId = sessionId;
            this.attributes = attributes;
        }

        private synchronized long bytes() {
            return bytes;
        }

        private synchronized void add(Queued message) {
            if (!closed) {
                queue.add(message);
                message.count(1);
                bytes += message.bytes + BYTES_PER_ENTRY;
            }
        }

        /** Waits until there is room to send the message. Returns false if the session ends first. */
        boolean awaitRoom(Queued message) {
            long needed = (long) COPIES * message.bytes;
            while (message.bytes > Account.SMALL_BYTES && !dropped.get() && !copies.tryResize(needed)) {
                LockSupport.parkNanos(Account.RETRY.toNanos());
            }
            return !dropped.get();
        }

        /** Those before it were published before the broker knew of a subscription. */
        synchronized void sent(Queued message) {
            copies.resize(0);
            boolean found = false;
            while (!found && !queue.isEmpty() && queue.getFirst().number <= message.number) {
                found = removeFirst().equals(message);
            }
        }

        private Queued removeFirst() {
            Queued first = queue.remove();
            first.count(-1);
            bytes -= first.bytes + BYTES_PER_ENTRY;
            return first;
        }

        /** Closes the session, which is sent nothing more. */
        void drop(Supplier<@Nullable String> cause) {
            if (!dropped.getAndSet(true)) {
                senders.execute(() -> StompSessions.close(attributes, CloseStatus.SERVICE_OVERLOAD, cause.get()));
            }
        }

        synchronized void close() {
            closed = true;
            dropped.set(true);
            bySession.remove(sessionId, this);
            copies.close();
            while (!queue.isEmpty()) {
                removeFirst();
            }
        }
    }
}
