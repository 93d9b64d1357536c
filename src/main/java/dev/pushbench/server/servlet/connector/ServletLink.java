package dev.pushbench.server.servlet.connector;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.connection.Liveness;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.connection.StallLimits;
import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.servlet.delivery.Senders;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One of Tomcat's connections: it counts bytes, and knows who occupies the connection and why it ended. Any thread may
 * call it. An occupant is called on threads that may block.
 */
public final class ServletLink {
    final SocketChannel socket;

    private final Meters meters;
    private final Senders senders;
    private final MemoryBudget budget;
    private final Liveness liveness = new Liveness(System.nanoTime());
    private final AtomicLong bytesWritten = new AtomicLong();
    private final AtomicLong uncountedBytesRead = new AtomicLong();
    private volatile @Nullable ByteCounters counters;
    private volatile boolean webSocket;
    private volatile boolean blocked;
    private volatile boolean heard;
    private volatile boolean inputUnfinished;
    private volatile boolean inputProgressed;
    private long writtenAtLastLook;

    private @Nullable Occupant occupant;
    private @Nullable Disconnect reason;
    private @Nullable Long endedAtNanos;
    private boolean released;

    ServletLink(SocketChannel socket, Meters meters, Senders senders, MemoryBudget budget) {
        this.budget = budget;
        this.socket = socket;
        this.meters = meters;
        this.senders = senders;
    }

    /** Books the request just read, and all that is sent until the next call, to these counters or to none. */
    public void countAs(@Nullable ByteCounters counters) {
        this.counters = counters;
        countBytesRead();
    }

    /** Books what was read since {@link #countAs}, such as the rest of a body. */
    public void countBytesRead() {
        long bytes = uncountedBytesRead.getAndSet(0);
        ByteCounters current = counters;
        if (current != null) {
            current.received().increment((double) bytes);
        }
    }

    /** From now on all that is read belongs to this one request, and heartbeats must be answered. */
    public void upgraded() {
        webSocket = true;
    }

    @API(status = INTERNAL)
    public MemoryBudget budget() {
        return budget;
    }

    /** Part of a request or message has arrived. If it is {@code unfinished}, the client stalls unless more follows. */
    @API(status = INTERNAL)
    public void received(boolean unfinished) {
        inputUnfinished = unfinished;
        inputProgressed = true;
    }

    /** Whether a thread may be waiting for this client. */
    boolean blocksThread() {
        return blocked || (inputUnfinished && !webSocket);
    }

    void read(long bytes) {
        if (bytes > 0) {
            uncountedBytesRead.addAndGet(bytes);
            if (webSocket) {
                heard = true;
                countBytesRead();
            } else {
                inputProgressed = true;
            }
        }
    }

    void wrote(long bytes, boolean moreIsWaiting) {
        blocked = moreIsWaiting;
        bytesWritten.addAndGet(bytes);
        ByteCounters current = counters;
        if (current != null) {
            current.sent().increment((double) bytes);
        }
    }

    public void occupy(Occupant occupant) {
        synchronized (this) {
            if (endedAtNanos == null) {
                this.occupant = occupant;
                return;
            }
        }
        occupant.ended();
    }

    /** The occupant is done, and the connection may serve another request. */
    public synchronized void vacate(Occupant leaving) {
        if (leaving.equals(occupant)) {
            occupant = null;
        }
    }

    synchronized @Nullable Occupant occupant() {
        return occupant;
    }

    /** Ends the output, and leaves the client a moment to close. The first reason given is the one counted. */
    public void end(Disconnect why) {
        blame(why);
        endOutput();
    }

    /** Fails any write that is blocked. Tomcat then finds the connection broken, and closes it in its usual way. */
    void abort() {
        endOutput();
        try {
            socket.shutdownInput();
        } catch (IOException alreadyGone) {
            // As intended.
        }
    }

    /** Tomcat has done with the connection. */
    void release() {
        endOutput();
        synchronized (this) {
            if (!released && reason != null) {
                meters.countDisconnect(reason);
            }
            released = true;
        }
    }

    private void endOutput() {
        Occupant leaving;
        synchronized (this) {
            if (endedAtNanos != null) {
                return;
            }
            endedAtNanos = System.nanoTime();
            leaving = occupant;
            occupant = null;
            if (leaving != null) {
                blame(Disconnect.CLIENT);
            }
        }
        try {
            socket.shutdownOutput();
        } catch (IOException alreadyGone) {
            // As intended.
        }
        if (leaving != null) {
            senders.execute(leaving::ended);
        }
    }

    synchronized void blame(Disconnect why) {
        if (reason == null) {
            reason = why;
        }
    }

    synchronized boolean isReleased() {
        return released;
    }

    synchronized boolean hasEndedBefore(long nanos) {
        return endedAtNanos != null && endedAtNanos - nanos <= 0;
    }

    /** Only for the monitor: whether this is an event stream or a parked poll that has written nothing since last asked. */
    boolean waitsUnread() {
        long before = writtenAtLastLook;
        writtenAtLastLook = bytesWritten.get();
        return writtenAtLastLook == before && !webSocket && occupant() != null;
    }

    /** Only for the monitor. */
    void check(long nowNanos, StallLimits limits) {
        if (inputProgressed) {
            inputProgressed = false;
            liveness.received(inputUnfinished);
        }
        if (heard) {
            heard = false;
            liveness.heard();
        }
        long written = bytesWritten.get();
        int waiting = blocked ? 1 : 0;
        Liveness.Verdict verdict =
                liveness.check(nowNanos, written + waiting, waiting, waiting > 0 ? limits.output() : limits.usual());
        Occupant idle = occupant();
        if (verdict == Liveness.Verdict.STALLED || liveness.isInputStalled(nowNanos, waiting == 0, limits.input())) {
            blame(Disconnect.STALLED);
            abort();
        } else if (verdict == Liveness.Verdict.IDLE && idle != null) {
            liveness.heartbeatSent(nowNanos, written, webSocket);
            senders.execute(idle::heartbeat);
        }
    }
}
