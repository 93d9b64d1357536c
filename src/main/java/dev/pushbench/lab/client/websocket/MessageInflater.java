package dev.pushbench.lab.client.websocket;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import io.netty.buffer.ByteBuf;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Inflates the messages of one WebSocket (RFC 7692). Netty's decoder reads nothing after a final block, which any
 * message may end in.
 */
final class MessageInflater {
    private static final byte[] TAIL = {0, 0, -1, -1};
    private static final int WINDOW = 32 << 10;
    private static final int LEAST_ROOM = 256;

    /** Each costs a copy of the window, and takes a server two bytes. */
    private static final int MOST_FINAL_BLOCKS = 4096;

    private final Inflater inflater = new Inflater(true);

    /** A ring of the latest output, which zlib forgets at a final block. Empty if messages stand alone. */
    private final byte[] history;

    private long historyBytes;
    private int finalBlocks;
    private boolean needsTail;

    MessageInflater(boolean contextTakeover) {
        history = new byte[contextTakeover ? WINDOW : 0];
    }

    /** Adds one fragment's output to the message, which must start out empty. */
    void inflate(ByteBuf fragment, boolean last, MessageBuffer message) {
        try {
            if (fragment.isReadable()) {
                inflate(ThreadLocalBuffer.copyOf(fragment), fragment.readableBytes(), message);
            }
            if (last) {
                // Some servers send nothing after a final block, and then the tail has no block to complete.
                if (needsTail) {
                    inflate(TAIL, TAIL.length, message);
                }
                needsTail = false;
                finalBlocks = 0;
                remember(message);
            }
        } catch (DataFormatException e) {
            throw new LabException("the server sent a compressed message that cannot be inflated: " + e.getMessage());
        }
    }

    private void inflate(byte[] input, int length, MessageBuffer message) throws DataFormatException {
        needsTail = true;
        inflater.setInput(input, 0, length);
        boolean full;
        do {
            message.makeRoom(LEAST_ROOM);
            int room = message.array().length - message.length();
            int produced = inflater.inflate(message.array(), message.length(), room);
            message.advance(produced);
            full = produced == room;
            if (inflater.finished()) {
                int rest = inflater.getRemaining();
                restart(message);
                inflater.setInput(input, length - rest, rest);
                needsTail = rest > 0;
            }
        } while (full || !inflater.needsInput());
    }

    /** Each dictionary is added to those before it. */
    private void restart(MessageBuffer message) {
        if (++finalBlocks > MOST_FINAL_BLOCKS) {
            throw new LabException("the server sent a compressed message with more than 4,096 final blocks");
        }
        inflater.reset();
        int next = (int) (historyBytes % WINDOW);
        if (historyBytes >= WINDOW) {
            inflater.setDictionary(history, next, WINDOW - next);
        }
        inflater.setDictionary(history, 0, next);
        int own = Math.min(message.length(), WINDOW);
        inflater.setDictionary(message.array(), message.length() - own, own);
    }

    private void remember(MessageBuffer message) {
        int count = Math.min(message.length(), history.length);
        int from = message.length() - count;
        int next = (int) (historyBytes % WINDOW);
        int beforeWrap = Math.min(count, WINDOW - next);
        System.arraycopy(message.array(), from, history, next, beforeWrap);
        System.arraycopy(message.array(), from + beforeWrap, history, 0, count - beforeWrap);
        historyBytes += count;
    }

    void close() {
        inflater.end();
    }
}
