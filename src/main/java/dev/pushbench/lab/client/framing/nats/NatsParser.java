package dev.pushbench.lab.client.framing.nats;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.framing.Reassembler;
import dev.pushbench.lab.measure.ByteSearch;
import java.util.List;

/** Finds the operations in what a NATS server sends. Each is a line, and for a message the bytes that it announces. */
final class NatsParser {

    /** Sixteen times a server's usual limit for the lines that it reads. */
    private static final int LONGEST_LINE = 64 << 10;

    private static final int MOST_DIGITS = 10;
    private static final String MALFORMED = "the server sent something that is not NATS";

    private final InputBudget budget;
    private final Listener listener;
    private final Reassembler stream;

    enum Operation {
        MSG("MSG"),
        HMSG("HMSG"),
        OK("+OK"),
        PING("PING"),
        PONG("PONG"),
        INFO("INFO"),
        ERR("-ERR");

        private static final List<Operation> ALL = List.of(values());

        private final String word;

        Operation(String word) {
            this.word = word;
        }

        private boolean begins(byte[] bytes, int from, int to) {
            int end = from + word.length();
            if (end > to || (end < to && !isSpace(bytes[end]))) {
                return false;
            }
            for (int at = from; at < end; at++) {
                if (Character.toUpperCase(bytes[at] & 0xFF) != word.charAt(at - from)) {
                    return false;
                }
            }
            return true;
        }
    }

    interface Listener {
        /** The body is a message's payload, or else the rest of the line. */
        void operation(Operation operation, byte[] bytes, int from, int to, int bodyFrom, int bodyTo);
    }

    NatsParser(InputBudget budget, Listener listener) {
        this.budget = budget;
        this.listener = listener;
        this.stream = new Reassembler(budget, this::split);
    }

    void feed(byte[] bytes, int from, int to) {
        stream.feed(bytes, from, to);
    }

    private int split(byte[] bytes, int from, int to) {
        int start = from;
        for (int end = next(bytes, start, to); end > start; end = next(bytes, start, to)) {
            start = end;
        }
        return start;
    }

    /** Returns the end of the operation, or its start if it is incomplete. */
    private int next(byte[] bytes, int start, int to) {
        int newline = ByteSearch.either(bytes, start, Math.min(to, start + LONGEST_LINE), '\n', '\n');
        if (newline - start == LONGEST_LINE) {
            throw new LabException("the server sent a NATS line longer than the limit of 64 KB");
        }
        if (newline == to) {
            return start;
        }
        int lineEnd = trim(bytes, start, newline);
        Operation operation = operation(bytes, start, lineEnd);
        if (operation != Operation.MSG && operation != Operation.HMSG) {
            listener.operation(operation, bytes, start, newline + 1, start + operation.word.length(), lineEnd);
            return newline + 1;
        }
        // The line ends in the size of all that follows, before which HMSG has the size of the headers.
        int lastWord = wordStart(bytes, start, lineEnd);
        int size = number(bytes, lastWord, lineEnd);
        int headers = 0;
        if (operation == Operation.HMSG) {
            int wordEnd = trim(bytes, start, lastWord);
            headers = number(bytes, wordStart(bytes, start, wordEnd), wordEnd);
        }
        int bodyTo = newline + 1 + size;
        if (bodyTo + 2 > to) {
            return start;
        }
        if (headers > size || bytes[bodyTo] != '\r' || bytes[bodyTo + 1] != '\n') {
            throw new LabException("the server sent a NATS message that is not of the size it gave");
        }
        listener.operation(operation, bytes, start, bodyTo + 2, newline + 1 + headers, bodyTo);
        return bodyTo + 2;
    }

    private static Operation operation(byte[] bytes, int from, int to) {
        for (Operation operation : Operation.ALL) {
            if (operation.begins(bytes, from, to)) {
                return operation;
            }
        }
        throw new LabException(MALFORMED);
    }

    private int number(byte[] bytes, int from, int to) {
        long number = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] < '0' || bytes[at] > '9' || at - from == MOST_DIGITS) {
                throw new LabException(MALFORMED);
            }
            number = number * 10 + (bytes[at] - '0');
        }
        budget.checkMessage(number);
        return (int) number;
    }

    private static int trim(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from && isSpace(bytes[end - 1])) {
            end--;
        }
        return end;
    }

    private static int wordStart(byte[] bytes, int from, int to) {
        int start = to;
        while (start > from && !isSpace(bytes[start - 1])) {
            start--;
        }
        return start;
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || character == '\t' || character == '\r';
    }

    void release() {
        stream.release();
    }
}
