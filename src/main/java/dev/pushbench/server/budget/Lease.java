package dev.pushbench.server.budget;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** One holder's part of an {@link Account}. Any thread may call any method, and a closed lease stays empty. */
@API(status = INTERNAL)
public final class Lease implements AutoCloseable {
    private final Account account;
    private long bytes;
    private boolean closed;

    Lease(Account account) {
        this.account = account;
    }

    /** Asks before memory is taken. A refusal leaves the lease as it was, and shrinking is never refused. */
    public synchronized boolean tryResize(long newBytes) {
        if (closed || newBytes <= bytes) {
            resize(newBytes);
        } else if (account.tryGrow(bytes, newBytes)) {
            bytes = newBytes;
        } else {
            return false;
        }
        return true;
    }

    /** Counts memory that is taken already, whether there is room or not. */
    public synchronized void resize(long newBytes) {
        if (!closed && newBytes != bytes) {
            account.add(newBytes - bytes);
            bytes = newBytes;
        }
    }

    /** As {@link #tryResize}, but a refusal is counted and thrown as a {@link CapacityException}. */
    public void require(long newBytes) {
        if (!tryResize(newBytes)) {
            throw account.refusal();
        }
    }

    public synchronized long bytes() {
        return bytes;
    }

    @Override
    public synchronized void close() {
        resize(0);
        closed = true;
    }
}
