package dev.pushbench.lab.netns;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.pushbench.lab.LabException;
import org.jspecify.annotations.Nullable;

/** A tun device, which lasts while it is open. It has no offloads, so each read is one packet as a wire would carry it. */
final class Tun implements AutoCloseable {
    static final int MTU = 1500;

    private static final String FILE = "/dev/net/tun";
    private static final int O_RDWR_NONBLOCK_CLOEXEC = 0x2 | 0x800 | 0x80000;
    private static final long TUNSETIFF = 0x400454caL;
    private static final short IFF_TUN_NO_PI = 0x1001;
    private static final int IFREQ_BYTES = 40;
    private static final int IFREQ_FLAGS = 16;
    private static final short POLLIN = 1;

    private final int descriptor;
    private final Memory packet = new Memory(MTU);
    private final Memory pollRequest = new Memory(8);
    private final Memory timeout = new Memory(16);

    /** Mapped directly, which costs a fraction of a call through an interface. */
    private static final class C {
        static {
            Native.register(C.class, "c");
        }

        static native int open(String path, int flags);

        static native int ioctl(int descriptor, long request, Pointer argument);

        static native long read(int descriptor, Pointer buffer, long bytes);

        static native long write(int descriptor, Pointer buffer, long bytes);

        static native int ppoll(Pointer requests, long count, Pointer timeout, @Nullable Pointer signals);

        static native int close(int descriptor);

        static native String strerror(int error);
    }

    Tun(String name) {
        if (Native.LONG_SIZE != Long.BYTES) {
            throw new LabException("the relay for packet loss needs a 64-bit JVM");
        }
        descriptor = C.open(FILE, O_RDWR_NONBLOCK_CLOEXEC);
        if (descriptor < 0) {
            throw new LabException("this packet loss needs the lab's relay, which cannot open " + FILE + " ("
                    + C.strerror(Native.getLastError())
                    + "); load the module tun, and let this user read and write that file");
        }
        try (Memory request = new Memory(IFREQ_BYTES)) {
            request.clear();
            request.setString(0, name);
            request.setShort(IFREQ_FLAGS, IFF_TUN_NO_PI);
            if (C.ioctl(descriptor, TUNSETIFF, request) < 0) {
                String cause = C.strerror(Native.getLastError());
                C.close(descriptor);
                throw new LabException("the relay for packet loss cannot make a tun device: " + cause);
            }
        }
        pollRequest.setInt(0, descriptor);
        pollRequest.setShort(4, POLLIN);
        timeout.clear();
    }

    /** Null if none is waiting. */
    byte @Nullable [] read() {
        long length = C.read(descriptor, packet, MTU);
        return length <= 0 ? null : packet.getByteArray(0, (int) length);
    }

    /** Returns whether the kernel took it. */
    boolean write(byte[] bytes) {
        packet.write(0, bytes, 0, bytes.length);
        return C.write(descriptor, packet, bytes.length) == bytes.length;
    }

    /** Waits for a packet, at most so long, which is under a second. */
    void await(long nanos) {
        timeout.setLong(Long.BYTES, nanos);
        C.ppoll(pollRequest, 1, timeout, null);
    }

    @Override
    public void close() {
        C.close(descriptor);
    }
}
