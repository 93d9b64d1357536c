package dev.pushbench.lab.client;

import io.netty.util.concurrent.FastThreadLocal;

/** An array for each thread, which is handed out again at that thread's next call. */
final class Scratch {
    private final FastThreadLocal<byte[]> arrays = new FastThreadLocal<>();

    byte[] atLeast(int length) {
        byte[] array = arrays.getIfExists();
        if (array == null || array.length < length) {
            array = new byte[Math.max(1 << 16, length + Math.min(length, 4 << 20))];
            arrays.set(array);
        }
        return array;
    }
}
