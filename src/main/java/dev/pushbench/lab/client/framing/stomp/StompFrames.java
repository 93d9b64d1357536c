package dev.pushbench.lab.client.framing.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.framing.Reassembler;
import dev.pushbench.lab.measure.ByteSearch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds STOMP frames in WebSocket messages, which may hold part of one or several. Heart-beats are dropped, and a
 * message that is not STOMP is passed on as it is, for the rest of the session's script.
 */
final class StompFrames {
    private static final List<byte[]> COMMANDS = Stream.of("MESSAGE", "CONNECTED", "RECEIPT", "ERROR")
            .map(command -> command.getBytes(US_ASCII))
            .toList();
    private static final byte[] CONTENT_LENGTH = "content-length:".getBytes(US_ASCII);
    private static final int UNKNOWN = -1;

    private final InputBudget budget;
    private final Reassembler stream;
    private final Listener listener;

    // How far the frame has been read, counted from its start, so that nothing is read twice.
    private int searched;
    private int lineStart;
    private boolean inBody;
    private long contentLength = UNKNOWN;

    interface Listener {
        void frame(byte[] bytes, int from, int to, int bodyFrom, int bodyTo);
    }

    StompFrames(InputBudget budget, Listener listener) {
        this.budget = budget;
        this.stream = new Reassembler(budget, this::split);
        this.listener = listener;
    }

    void feed(byte[] bytes, int from, int to) {
        stream.feed(bytes, from, to);
    }

    private int split(byte[] bytes, int from, int to) {
        int start = from;
        while (true) {
            int before = start;
            while (start < to && isLineEnd(bytes[start])) {
                start++;
            }
            if (start == to) {
                return to;
            }
            boolean stomp = startsWithCommand(bytes, start, to);
            int end = stomp ? frameEnd(bytes, start, to) : to;
            if (end == UNKNOWN) {
                return start;
            }
            int body = start + lineStart;
            searched = 0;
            lineStart = 0;
            inBody = false;
            contentLength = UNKNOWN;
            if (stomp) {
                listener.frame(bytes, start, end, body, end - 1);
            } else {
                listener.frame(bytes, before, end, before, end);
            }
            start = end;
        }
    }

    private static boolean isLineEnd(byte character) {
        return character == '\n' || character == '\r';
    }

    /** Also if the bytes end before that is certain. */
    private static boolean startsWithCommand(byte[] bytes, int from, int to) {
        for (byte[] command : COMMANDS) {
            int length = Math.min(command.length, to - from);
            if (Arrays.equals(bytes, from, from + length, command, 0, length)) {
                return from + length == to || isLineEnd(bytes[from + length]);
            }
        }
        return false;
    }

    /** The place after the frame's NUL, if that has come. */
    private int frameEnd(byte[] bytes, int start, int to) {
        while (!inBody) {
            int end = ByteSearch.either(bytes, start + searched, to, '\n', '\n');
            if (end == to) {
                searched = to - start;
                return UNKNOWN;
            }
            header(bytes, start + lineStart, bytes[end - 1] == '\r' ? end - 1 : end);
            lineStart = end + 1 - start;
            searched = lineStart + (inBody && contentLength != UNKNOWN ? (int) contentLength : 0);
        }
        if (searched >= to - start) {
            return UNKNOWN;
        }
        int nul = ByteSearch.either(bytes, start + searched, to, '\0', '\0');
        searched = nul - start;
        return nul == to ? UNKNOWN : nul + 1;
    }

    /** Of two headers with one name, the first counts. */
    private void header(byte[] bytes, int from, int to) {
        inBody = from == to;
        int value = from + CONTENT_LENGTH.length;
        if (contentLength != UNKNOWN
                || value > to
                || !Arrays.equals(bytes, from, value, CONTENT_LENGTH, 0, CONTENT_LENGTH.length)) {
            return;
        }
        contentLength = 0;
        for (int at = value; at < to; at++) {
            if (bytes[at] >= '0' && bytes[at] <= '9') {
                contentLength = contentLength * 10 + (bytes[at] - '0');
                budget.checkMessage(contentLength);
            } else if (bytes[at] != ' ') {
                throw new LabException("the server sent a STOMP frame whose content-length is not a number");
            }
        }
    }

    void release() {
        stream.release();
    }
}
