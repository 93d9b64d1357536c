package dev.pushbench.lab.client;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/** Gathers a message that arrives in parts, within the limit for one message and the budget for all. */
final class MessageBuffer {
    private static final byte[] NOTHING = {};

    private final InputBudget budget;
    private byte[] array = NOTHING;
    private int length;

    MessageBuffer(InputBudget budget) {
        this.budget = budget;
    }

    /** Valid until the buffer next changes. */
    byte[] array() {
        return array;
    }

    int length() {
        return length;
    }

    void append(byte[] bytes, int from, int to) {
        makeRoom(to - from);
        System.arraycopy(bytes, from, array, length, to - from);
        length += to - from;
    }

    void append(byte single) {
        makeRoom(1);
        array[length++] = single;
    }

    void append(ByteBuf bytes) {
        int count = bytes.readableBytes();
        makeRoom(count);
        bytes.getBytes(bytes.readerIndex(), array, length, count);
        length += count;
    }

    void makeRoom(int bytes) {
        if (bytes > array.length - length) {
            long needed = (long) length + bytes;
            budget.checkMessage(needed);
            long roomy = Math.max(needed + needed / 8, 2L * array.length);
            int capacity = (int) Math.min(roomy, InputBudget.LARGEST_MESSAGE);
            budget.resize(array.length, capacity);
            array = Arrays.copyOf(array, capacity);
        }
    }

    /** Takes in bytes that were written straight into the array. */
    void advance(int bytes) {
        length += bytes;
    }

    /** Gets ready for the next message. */
    void clear() {
        length = 0;
        if (array.length > InputBudget.UNCOUNTED && !budget.isAmple()) {
            release();
        }
    }

    /** Empties the buffer and gives its memory back. It can be used again. */
    void release() {
        budget.resize(array.length, 0);
        array = NOTHING;
        length = 0;
    }
}
