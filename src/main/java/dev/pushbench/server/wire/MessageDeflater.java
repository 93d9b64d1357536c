package dev.pushbench.server.wire;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.Arrays;
import java.util.zip.Deflater;

/** Compresses messages as permessage-deflate (RFC 7692) wants them. Confined to one thread. */
final class MessageDeflater implements AutoCloseable {
    /** Every flush ends in the same four bytes, which the receiver puts back. */
    private static final int FLUSH_MARK_BYTES = 4;

    private static final FastThreadLocal<Recent> RECENT = new FastThreadLocal<>() {
        @Override
        protected Recent initialValue() {
            return new Recent();
        }
    };

    private final Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);

    /** The message compressed with no regard to any other, or the same array if that saves nothing. */
    static byte[] alone(byte[] message) {
        return RECENT.get().deflate(message);
    }

    /** The next message, which is not empty, and may refer to those before it. */
    byte[] next(byte[] message) {
        deflater.setInput(message);
        byte[] out = new byte[message.length / 2 + 64];
        int length = deflater.deflate(out, 0, out.length, Deflater.SYNC_FLUSH);
        while (length == out.length) {
            out = Arrays.copyOf(out, length + Math.min(length, message.length / 2 + 64));
            length += deflater.deflate(out, length, out.length - length, Deflater.SYNC_FLUSH);
        }
        return Arrays.copyOf(out, length - FLUSH_MARK_BYTES);
    }

    @Override
    public void close() {
        deflater.end();
    }

    /** Under load a message is in many batches, so each thread remembers small ones by their array: 4 MB at most. */
    private static final class Recent {
        private static final int SLOTS = 512;
        private static final int LARGEST_KEPT = 4096;

        private final MessageDeflater deflater = new MessageDeflater();
        private final byte[][] plain = new byte[SLOTS][];
        private final byte[][] deflated = new byte[SLOTS][];

        byte[] deflate(byte[] message) {
            int slot = System.identityHashCode(message) & (SLOTS - 1);
            if (plain[slot] == message) {
                return deflated[slot];
            }
            deflater.deflater.reset();
            byte[] compressed = deflater.next(message);
            byte[] smaller = compressed.length < message.length ? compressed : message;
            if (message.length <= LARGEST_KEPT) {
                plain[slot] = message;
                deflated[slot] = smaller;
            }
            return smaller;
        }
    }
}
