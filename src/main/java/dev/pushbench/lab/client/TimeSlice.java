package dev.pushbench.lab.client;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Platform;

/** How long Linux lets a thread run in one go. From Linux 6.12 on, a thread that asks for less gets a busy core sooner. */
final class TimeSlice {
    private static final long SHORTEST_NANOS = 100_000;

    private static final int SCHED_ATTR_BYTES = 48;
    private static final int SCHED_RUNTIME = 24;

    private TimeSlice() {}

    private interface LibC extends Library {
        long syscall(long number, Object... arguments);
    }

    /** For the calling thread. It does nothing where the system has no such setting, or refuses it. */
    static void shorten() {
        try {
            if (Platform.isLinux() && Platform.is64Bit() && (Platform.isIntel() || Platform.isARM())) {
                // Most C libraries have no functions for sched_getattr and sched_setattr.
                shorten(Platform.isIntel() ? 315 : 275, Platform.isIntel() ? 314 : 274);
            }
        } catch (LinkageError e) {
            // JNA is optional in a user's own project.
        }
    }

    private static void shorten(long getAttributes, long setAttributes) {
        LibC c = Native.load("c", LibC.class);
        try (Memory attributes = new Memory(SCHED_ATTR_BYTES)) {
            if (c.syscall(getAttributes, 0L, attributes, (long) SCHED_ATTR_BYTES, 0L) == 0) {
                attributes.setLong(SCHED_RUNTIME, SHORTEST_NANOS);
                c.syscall(setAttributes, 0L, attributes, 0L);
            }
        }
    }
}
