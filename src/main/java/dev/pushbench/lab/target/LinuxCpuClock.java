package dev.pushbench.lab.target;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.util.OptionalLong;

/** A process's CPU time to the nanosecond. The 10 ms ticks in /proc are too coarse for a lightly loaded server. */
final class LinuxCpuClock {
    private static final LibC C = Native.load("c", LibC.class);

    private LinuxCpuClock() {}

    private interface LibC extends Library {
        int clock_getcpuclockid(int pid, int[] clock);

        int clock_gettime(int clock, long[] secondsAndNanos);
    }

    /** Empty if the process has ended, or on a 32-bit system, whose time structure is another. */
    static OptionalLong nanos(long pid) {
        int[] clock = new int[1];
        long[] time = new long[2];
        return Native.LONG_SIZE == Long.BYTES
                        && C.clock_getcpuclockid((int) pid, clock) == 0
                        && C.clock_gettime(clock[0], time) == 0
                ? OptionalLong.of(time[0] * 1_000_000_000 + time[1])
                : OptionalLong.empty();
    }
}
