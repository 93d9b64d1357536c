package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import io.netty.util.concurrent.FastThreadLocal;
import org.apiguardian.api.API;

/** An array for each thread, which is handed out again at that thread's next call. */
@API(status = INTERNAL)
public final class ThreadLocalBuffer {
    private static final ThreadLocalBuffer COPIES = new ThreadLocalBuffer();

    private final FastThreadLocal<byte[]> arrays = new FastThreadLocal<>();

    /** Copies the readable bytes to the start of an array that this thread uses again on its next call. */
    public static byte[] copyOf(ByteBuf buffer) {
        byte[] copy = COPIES.atLeast(buffer.readableBytes());
        buffer.getBytes(buffer.readerIndex(), copy, 0, buffer.readableBytes());
        return copy;
    }

    public byte[] atLeast(int length) {
        byte[] array = arrays.getIfExists();
        if (array == null || array.length < length) {
            array = new byte[Math.max(1 << 16, length + Math.min(length, 4 << 20))];
            arrays.set(array);
        }
        return array;
    }
}
