package dev.pushbench.server.webrtc;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;

/** What one session has in the memory budget: messages that wait for the sessions' thread, and bytes in the library. */
final class Buffers implements AutoCloseable {
    private static final int BYTES_PER_MESSAGE = 128;

    private final MemoryBudget budget;
    private final Lease unread;
    private final Lease unsent;

    Buffers(MemoryBudget budget) {
        this.budget = budget;
        this.unread = budget.inbound().lease();
        this.unsent = budget.outbound().lease();
    }

    /** A channel cannot be paused, so even small messages are refused once they pile up in an overdrawn budget. */
    synchronized boolean arrived(int bytes) {
        Account inbound = budget.inbound();
        if (!inbound.hasRoomFor(bytes) || (unread.bytes() > Account.SMALL_BYTES && inbound.isOverdrawn())) {
            inbound.refusal();
            return false;
        }
        unread.resize(unread.bytes() + bytes + BYTES_PER_MESSAGE);
        return true;
    }

    synchronized void read(int bytes) {
        unread.resize(unread.bytes() - bytes - BYTES_PER_MESSAGE);
    }

    void unsent(long bytes) {
        unsent.resize(bytes);
    }

    @Override
    public void close() {
        unread.close();
        unsent.close();
    }
}
