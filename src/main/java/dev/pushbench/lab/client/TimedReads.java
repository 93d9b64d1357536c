package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Native;
import io.netty.channel.unix.Buffer;
import io.netty.channel.unix.Errors;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads TCP sockets together with the time at which Linux received the last of the bytes, so that their wait for a busy
 * generator is not charged to the server. Wherever that time could be too early, the time of the read stands in for it.
 * For one event loop only.
 */
final class TimedReads {
    /** A shorter wait is not worth the cost of timing, which would only put the loop further behind. */
    private static final long SHORTEST_WAIT_NANOS = 5_000_000;

    private static final int SOL_SOCKET = 1;
    private static final int SO_TIMESTAMPNS = 35;

    // Offsets in a msghdr that is followed by its iovec and its one cmsghdr, on a 64-bit system.
    private static final int MSG_IOV = 16;
    private static final int MSG_IOVLEN = 24;
    private static final int MSG_CONTROL = 32;
    private static final int MSG_CONTROLLEN = 40;
    private static final int IOV_BASE = 56;
    private static final int IOV_LEN = 64;
    private static final int CMSG = 72;
    private static final int CMSG_SECONDS = 88;
    private static final int CMSG_NANOS = 96;
    private static final int CMSG_BYTES = 32;

    private final ByteBuffer into;
    private final ByteBuffer header =
            ByteBuffer.allocateDirect(CMSG + CMSG_BYTES).order(ByteOrder.nativeOrder());
    private final long headerAddress = Buffer.memoryAddress(header);

    /** Null if the libraries for this are missing. */
    private final @Nullable PacketOrder order = link();

    private boolean timing;
    private boolean first;
    private long earliestNanos;

    /** Takes the direct buffer that each read fills from its start. */
    TimedReads(ByteBuffer into) {
        this.into = into;
        header.putLong(MSG_IOV, headerAddress + IOV_BASE)
                .putLong(MSG_IOVLEN, 1)
                .putLong(MSG_CONTROL, headerAddress + CMSG)
                .putLong(IOV_BASE, Buffer.memoryAddress(into))
                .putLong(IOV_LEN, into.capacity());
    }

    private static final class C {
        static {
            Native.register(C.class, "c");
        }

        static final boolean IS_64_BIT = Native.POINTER_SIZE == Long.BYTES;

        static native long recvmsg(int socket, long header, int flags);
    }

    private static @Nullable PacketOrder link() {
        try {
            return C.IS_64_BIT ? new PacketOrder() : null;
        } catch (LinkageError e) {
            // JNA and OSHI are optional in a user's own Gatling project.
            return null;
        }
    }

    /** Has Linux note the time of the socket's packets from now on. */
    static void enable(Socket socket) {
        try {
            socket.setIntOpt(SOL_SOCKET, SO_TIMESTAMPNS, 1);
        } catch (IOException e) {
            // Its reads then bring no time, and get their own.
        }
    }

    /**
     * Sockets come in the order in which they got ready, so a batch's first read shows whether the rest are worth timing.
     *
     * @param backlog whether sockets may have been waiting for their turn
     * @param earliestNanos nothing can have waited since before this, so an earlier time means that the clock was set
     */
    void beginBatch(boolean backlog, long earliestNanos) {
        this.timing = backlog && order != null;
        this.first = true;
        this.earliestNanos = earliestNanos;
    }

    /** Returns how many bytes came: none or fewer if nothing waits or the connection has ended. */
    int read(Socket socket) throws IOException {
        if (!timing) {
            return socket.recv(into, 0, into.capacity());
        }
        header.putLong(MSG_CONTROLLEN, CMSG_BYTES);
        int length = (int) C.recvmsg(socket.intValue(), headerAddress, 0);
        return length >= 0 ? length : Errors.ioResult("recv", -Native.getLastError());
    }

    /** When the bytes that were just read were all there, on the clock of {@link System#nanoTime}. */
    long arrivalNanos() {
        if (!timing || header.getLong(MSG_CONTROLLEN) != CMSG_BYTES) {
            return System.nanoTime();
        }
        // In this order, a pause between the two clocks makes the arrival later and never earlier.
        Instant now = Instant.now();
        long nowNanos = System.nanoTime();
        long waited = (now.getEpochSecond() - header.getLong(CMSG_SECONDS)) * 1_000_000_000
                + (now.getNano() - header.getLong(CMSG_NANOS));
        boolean usable = waited >= SHORTEST_WAIT_NANOS
                && waited <= nowNanos - earliestNanos
                // A packet that waited behind a lost one keeps its own time, though no client could have read it then.
                && requireNonNull(order).wasKeptAt(nowNanos - waited);
        timing = usable || !first;
        first = false;
        return usable ? nowNanos - waited : nowNanos;
    }
}
