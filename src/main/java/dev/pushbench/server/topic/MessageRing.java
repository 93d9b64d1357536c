package dev.pushbench.server.topic;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A queue with access by index, whose array grows and shrinks with its content. Not thread-safe. */
final class MessageRing {
    private static final int SMALLEST = 4;

    private @Nullable Message[] slots = new Message[SMALLEST];
    private int first;
    private int size;

    int size() {
        return size;
    }

    Message get(int index) {
        return requireNonNull(slots[(first + index) & (slots.length - 1)]);
    }

    void addLast(Message message) {
        if (size == slots.length) {
            resize(size * 2);
        }
        slots[(first + size++) & (slots.length - 1)] = message;
    }

    Message removeFirst() {
        Message oldest = get(0);
        slots[first] = null;
        first = (first + 1) & (slots.length - 1);
        if (--size < slots.length / 4 && slots.length > SMALLEST) {
            resize(slots.length / 2);
        }
        return oldest;
    }

    private void resize(int capacity) {
        Message[] resized = new Message[capacity];
        Arrays.setAll(resized, i -> i < size ? get(i) : null);
        slots = resized;
        first = 0;
    }
}
