package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import dev.pushbench.lab.client.buffer.MessageListener;

/** Cuts the bytes of one stream into messages. */
final class Splitter {
    private static final int LENGTH_BYTES = 4;

    private final Split split;
    private final InputBudget budget;
    private final MessageListener messages;

    /** The start of a message that has not ended yet. */
    private final MessageBuffer begun;

    private int lengthBytesRead;
    private long length;

    Splitter(Split split, InputBudget budget, MessageListener messages) {
        this.split = split;
        this.budget = budget;
        this.messages = messages;
        this.begun = new MessageBuffer(budget);
    }

    void read(byte[] bytes, int from, int to) {
        switch (split) {
            case LINES -> readLines(bytes, from, to);
            case LENGTH -> readCounted(bytes, from, to);
            case NONE -> begun.append(bytes, from, to);
        }
    }

    private void readLines(byte[] bytes, int from, int to) {
        int start = from;
        for (int at = from; at < to; at++) {
            if (bytes[at] == '\n') {
                finish(bytes, start, at);
                start = at + 1;
            }
        }
        begun.append(bytes, start, to);
    }

    private void readCounted(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (lengthBytesRead < LENGTH_BYTES) {
                length = length << 8 | (bytes[at++] & 0xff);
                if (++lengthBytesRead < LENGTH_BYTES) {
                    continue;
                }
                budget.checkMessage(length);
            }
            int missing = (int) length - begun.length();
            if (missing > to - at) {
                begun.append(bytes, at, to);
                return;
            }
            lengthBytesRead = 0;
            length = 0;
            finish(bytes, at, at + missing);
            at += missing;
        }
    }

    private void finish(byte[] bytes, int from, int to) {
        if (begun.length() > 0) {
            begun.append(bytes, from, to);
            passOn();
        } else if (to > from) {
            messages.message(bytes, from, to);
        }
    }

    private void passOn() {
        messages.message(begun.array(), 0, begun.length());
        begun.clear();
    }

    /** The stream has ended in good order. A message that is shorter than its stated length never arrived. */
    void end() {
        if (split != Split.LENGTH && begun.length() > 0) {
            passOn();
        }
        release();
    }

    void release() {
        begun.release();
    }
}
