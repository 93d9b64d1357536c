package dev.pushbench.server.transport;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Inflates one client's messages, never further than the limit. All clients of a thread share its inflater, so one that
 * keeps context costs only the last 32 KB that it sent.
 */
final class MessageInflater {
    /** The end of a flush, which senders leave out, and a last block, which is reached only if nothing was cut off. */
    private static final byte[] ENDING = {0, 0, -1, -1, 1, 0, 0, -1, -1};

    private static final int WINDOW_BYTES = 32 * 1024;

    /** A sender may end a stream within a message and begin another, each of which costs a copy of the window. */
    private static final int MOST_STREAMS = 256;

    private static final FastThreadLocal<Inflater> INFLATER = new FastThreadLocal<>() {
        @Override
        protected Inflater initialValue() {
            return new Inflater(true);
        }
    };

    private final int maxBytes;
    private final boolean keepsContext;
    private byte[] window = {};

    MessageInflater(int maxBytes, boolean keepsContext) {
        this.maxBytes = maxBytes;
        this.keepsContext = keepsContext;
    }

    /** What does not compress grows a little instead. */
    static int largestDeflated(int maxBytes) {
        return maxBytes + maxBytes / 8 + 64;
    }

    /** Stops one byte past the limit. */
    byte[] inflate(byte[] deflated) throws DataFormatException {
        byte[] in = Arrays.copyOf(deflated, deflated.length + ENDING.length);
        System.arraycopy(ENDING, 0, in, deflated.length, ENDING.length);
        byte[] out = new byte[(int) Math.min(maxBytes + 1, 4L * in.length)];
        int length = 0;
        Inflater inflater = INFLATER.get();
        for (int from = 0, streams = 0; from < deflated.length; streams++) {
            if (streams == MOST_STREAMS) {
                throw new DataFormatException("too many last blocks");
            }
            try {
                inflater.setDictionary(windowAfter(out, length));
                inflater.setInput(in, from, in.length - from);
                while (!inflater.finished()) {
                    if (length == out.length) {
                        out = Arrays.copyOf(out, Math.min(maxBytes + 1, 2 * length));
                    }
                    int count = inflater.inflate(out, length, out.length - length);
                    length += count;
                    if (length > maxBytes) {
                        return out;
                    }
                    if (count == 0 && !inflater.finished()) {
                        throw new DataFormatException("cut short");
                    }
                }
                from = in.length - inflater.getRemaining();
            } finally {
                inflater.reset();
            }
        }
        if (keepsContext) {
            window = windowAfter(out, length);
        }
        return Arrays.copyOf(out, length);
    }

    private byte[] windowAfter(byte[] bytes, int length) {
        if (length == 0) {
            return window;
        }
        int fresh = Math.min(length, WINDOW_BYTES);
        int old = Math.min(window.length, WINDOW_BYTES - fresh);
        byte[] next = Arrays.copyOfRange(window, window.length - old, window.length + fresh);
        System.arraycopy(bytes, length - fresh, next, old, fresh);
        return next;
    }
}
