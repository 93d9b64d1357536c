package dev.pushbench.server.topic;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.IntStream;

/** Escapes UTF-8 for a JSON string without decoding it, since only ASCII bytes ever need an escape. */
final class JsonText {
    /** By unsigned byte; empty where the byte stands for itself. */
    private static final byte[][] ESCAPES = IntStream.range(0, 256)
            .mapToObj(b -> escapeOf(b).getBytes(US_ASCII))
            .toArray(byte[][]::new);

    private JsonText() {}

    /** Returns {@code utf8} itself when nothing in it needs an escape. */
    static byte[] escape(byte[] utf8) {
        int length = 0;
        for (byte b : utf8) {
            length += Math.max(1, ESCAPES[b & 0xff].length);
        }
        if (length == utf8.length) {
            return utf8;
        }
        byte[] escaped = new byte[length];
        int at = 0;
        for (byte b : utf8) {
            byte[] escape = ESCAPES[b & 0xff];
            if (escape.length == 0) {
                escaped[at++] = b;
            } else {
                System.arraycopy(escape, 0, escaped, at, escape.length);
                at += escape.length;
            }
        }
        return escaped;
    }

    private static String escapeOf(int b) {
        return switch (b) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            case '\b' -> "\\b";
            case '\f' -> "\\f";
            default -> b < 0x20 ? String.format("\\u%04x", b) : "";
        };
    }
}
