package dev.pushbench.lab.client.sse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.MessageListener;

/** Takes HTTP/1.1's chunked coding off a body, however the bytes are cut up. As browsers do, it takes a bare line feed. */
final class ChunkReader {
    private static final int LONGEST_LINE = 4096;

    private final MessageListener content;
    private Stage stage = Stage.SIZE;
    private long left;
    private int lineLength;
    private boolean hasDigit;

    private enum Stage {
        SIZE,
        EXTENSION,
        CONTENT,
        AFTER_CONTENT
    }

    ChunkReader(MessageListener content) {
        this.content = content;
    }

    int prefetch() {
        return lineLength;
    }

    /** Returns whether the last chunk has come, after which nothing counts. */
    boolean read(byte[] bytes, int to) {
        int at = 0;
        while (at < to) {
            if (stage == Stage.CONTENT) {
                int length = (int) Math.min(left, to - at);
                left -= length;
                stage = left == 0 ? Stage.AFTER_CONTENT : stage;
                content.message(bytes, at, at + length);
                at += length;
            } else if (endsBody(bytes[at++])) {
                return true;
            }
        }
        return false;
    }

    private boolean endsBody(byte next) {
        if (++lineLength > LONGEST_LINE) {
            throw malformed();
        }
        if (next == '\n') {
            return endLine();
        }
        if (stage == Stage.AFTER_CONTENT && next != '\r') {
            throw malformed();
        }
        if (stage == Stage.SIZE) {
            int digit = Character.digit(next, 16);
            if (digit >= 0 && left <= Integer.MAX_VALUE) {
                left = left * 16 + digit;
                hasDigit = true;
            } else if (next == ';' || next == '\r' || next == ' ' || next == '\t') {
                stage = hasDigit ? Stage.EXTENSION : stage;
            } else {
                throw malformed();
            }
        }
        return false;
    }

    private boolean endLine() {
        lineLength = 0;
        if (stage == Stage.AFTER_CONTENT) {
            stage = Stage.SIZE;
            hasDigit = false;
            return false;
        }
        if (!hasDigit) {
            throw malformed();
        }
        stage = Stage.CONTENT;
        return left == 0;
    }

    private static LabException malformed() {
        return new LabException("the server's reply was malformed or cut short (a chunk's size is wrong)");
    }
}
