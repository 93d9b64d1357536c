package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import org.apiguardian.api.API;

/** Gathers a message that arrives in parts, within the limit for one message and the budget for all. */
@API(status = INTERNAL)
public final class MessageBuffer {
    private static final byte[] NOTHING = {};

    private final InputBudget budget;
    private byte[] array = NOTHING;
    private int length;

    public MessageBuffer(InputBudget budget) {
        this.budget = budget;
    }

    /** Valid until the buffer next changes. */
    public byte[] array() {
        return array;
    }

    public int length() {
        return length;
    }

    public void append(byte[] bytes, int from, int to) {
        makeRoom(to - from);
        System.arraycopy(bytes, from, array, length, to - from);
        length += to - from;
    }

    public void append(byte single) {
        makeRoom(1);
        array[length++] = single;
    }

    public void append(ByteBuf bytes) {
        int count = bytes.readableBytes();
        makeRoom(count);
        bytes.getBytes(bytes.readerIndex(), array, length, count);
        length += count;
    }

    public void makeRoom(int bytes) {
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
    public void advance(int bytes) {
        length += bytes;
    }

    /** Gets ready for the next message. */
    public void clear() {
        length = 0;
        if (array.length > InputBudget.UNCOUNTED && !budget.isAmple()) {
            release();
        }
    }

    /** Empties the buffer and gives its memory back. It can be used again. */
    public void release() {
        budget.resize(array.length, 0);
        array = NOTHING;
        length = 0;
    }
}
