package dev.pushbench.lab.measure;

/** JSON's six-character escapes of ASCII, which an encoder may write for any character and .NET's does for quotes. */
final class UnicodeEscapes {
    /** After the backslash. */
    private static final int LENGTH = 5;

    private UnicodeEscapes() {}

    static boolean anyIn(byte[] bytes, int from, int to) {
        for (int at = from; (at = ByteSearch.either(bytes, at, to, '\\', '\\')) < to; at++) {
            if (characterAt(bytes, at + 1, to) >= 0) {
                return true;
            }
        }
        return false;
    }

    /**
     * Copies the bytes with each such escape and each escaped quote undone, however many envelopes deep, and returns
     * the copy's length.
     */
    static int undo(byte[] bytes, int from, int to, byte[] plain) {
        int length = 0;
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (length > 0 && plain[length - 1] == '\\') {
                int escaped = characterAt(bytes, at, to);
                if (escaped >= 0) {
                    next = (byte) escaped;
                    at += LENGTH - 1;
                }
                while ((escaped >= 0 || next == '"') && length > 0 && plain[length - 1] == '\\') {
                    length--;
                }
            }
            plain[length++] = next;
        }
        return length;
    }

    /** The character that an escape names from here on, or -1. */
    private static int characterAt(byte[] bytes, int at, int to) {
        if (to - at < LENGTH || bytes[at] != 'u' || bytes[at + 1] != '0' || bytes[at + 2] != '0') {
            return -1;
        }
        int high = Character.digit(bytes[at + 3], 8);
        int low = Character.digit(bytes[at + 4], 16);
        return high < 0 || low < 0 ? -1 : high * 16 + low;
    }
}
