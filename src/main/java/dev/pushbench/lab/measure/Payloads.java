package dev.pushbench.lab.measure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run's messages and finds them again inside any envelope.
 *
 * <p>A message is a tilde, twelve base-32 digits (publisher, sequence number and a check that depends on the run),
 * letters that follow from those digits, and a full stop. JSON, forms and HTML all leave these characters alone.
 */
public final class Payloads {
    /** The publisher number of probes, which show that a subscription works and are not measured. Their sequence number is their topic's. */
    public static final int PROBE = (1 << 18) - 1;

    private static final byte MARK = '~';
    private static final byte END = '.';
    private static final int DIGITS = 12;
    static final int STAMP_LENGTH = 1 + DIGITS;
    private static final int IDENTITY_BITS = 45;
    private static final int USUAL_SEQUENCE_BITS = 27;

    /** Where there are more publishers than the usual stamp can number, each of them sends little. */
    private static final int FEWER_SEQUENCE_BITS = 21;

    private static final int CHECK_BITS = 15;
    private static final byte[] ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUV".getBytes(US_ASCII);
    private static final byte[] DIGIT_VALUES = digitValues();

    /** A key's top bits are added to the check, and the rest go into its hash. */
    private static final int OFFSET_SHIFT = Long.SIZE - CHECK_BITS;

    private static final AtomicLong LAST_KEY =
            new AtomicLong(ThreadLocalRandom.current().nextLong());

    private final long key;
    private final int sequenceBits;
    private final Sizes sizes;
    private final byte[] letters;
    private final @Nullable JsonBodies json;

    /** A user's own text around each message, which a server is free to rewrite. */
    private final byte[] before;

    private final byte[] after;

    /** Told of each stamp that a scan finds. */
    public interface Finder {
        void found(int publisher, int sequence, boolean intact);
    }

    /**
     * Two unrelated keys agree on one stamp in 32,768, which would read as a damaged message where runs share a topic.
     * The keys of one JVM differ in their offset alone, so as many of them in a row agree on none.
     */
    @API(status = INTERNAL)
    public static long newKey() {
        return LAST_KEY.addAndGet(1L << OFFSET_SHIFT);
    }

    /** Messages made under another key are not found. */
    public Payloads(long key, int firstSize, int growBy, int largestSize) {
        this(key, firstSize, growBy, largestSize, false);
    }

    /** With {@code json} the stamp stands inside a document, and sizes must be 64 or more. */
    public Payloads(long key, int firstSize, int growBy, int largestSize, boolean json) {
        this(key, Sizes.growing(firstSize, growBy), largestSize, json, "", "");
    }

    /** Of several sizes, with the share of each. */
    @API(status = INTERNAL)
    public static Payloads mixed(long key, SortedMap<Integer, Double> shares, long seed, boolean json) {
        return new Payloads(key, Sizes.mixed(shares, seed), shares.lastKey(), json, "", "");
    }

    /** Of that size, and then put between two texts. */
    @API(status = INTERNAL)
    public static Payloads between(long key, String before, int size, String after) {
        return new Payloads(key, Sizes.growing(size, 0), size, false, before, after);
    }

    private Payloads(long key, Sizes sizes, int largestSize, boolean json, String before, String after) {
        this.key = key;
        this.sequenceBits = USUAL_SEQUENCE_BITS;
        this.sizes = sizes;
        this.before = before.getBytes(UTF_8);
        this.after = after.getBytes(UTF_8);
        this.letters = new byte[largestSize + (1 << CHECK_BITS)];
        SplittableRandom random = new SplittableRandom(key);
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (byte) ('a' + random.nextInt(26));
        }
        this.json = json ? new JsonBodies(key, largestSize, letters) : null;
    }

    private Payloads(Payloads others, int sequenceBits) {
        this.key = others.key;
        this.sequenceBits = sequenceBits;
        this.sizes = others.sizes;
        this.before = others.before;
        this.after = others.after;
        this.letters = others.letters;
        this.json = others.json;
    }

    /** The same, with stamps that can number so many publishers, up to 16 million. */
    @API(status = INTERNAL)
    public Payloads forPublishers(int count) {
        return count <= PROBE ? this : new Payloads(this, FEWER_SEQUENCE_BITS);
    }

    /** The publisher number of its probes, which is {@link #PROBE} unless there are more publishers than that. */
    @API(status = INTERNAL)
    public int probe() {
        return (1 << (IDENTITY_BITS - sequenceBits)) - 1;
    }

    /** The sequence number of a topic's probes. */
    @API(status = INTERNAL)
    public int probeOf(int topic) {
        return topic & ((1 << sequenceBits) - 1);
    }

    public byte[] make(int publisher, int sequence) {
        byte[] message = new byte[(int) sizes.of(publisher, sequence)];
        long stamp = stamp(publisher, sequence);
        int check = (int) stamp & ((1 << CHECK_BITS) - 1);
        write(stamp, message, json == null ? fill(message, check) : json.fill(message, check));
        return before.length + after.length == 0
                ? message
                : ByteBuffer.allocate(before.length + message.length + after.length)
                        .put(before)
                        .put(message)
                        .put(after)
                        .array();
    }

    /** Whether a message is a stamp and letters alone, which no envelope needs to encode. */
    @API(status = INTERNAL)
    public static boolean isFiller(byte[] message) {
        return message.length > 0
                && message[0] == MARK
                && ByteSearch.either(message, 0, message.length, (char) END, (char) END) == message.length - 1;
    }

    /** The text by which the message can be found. */
    public String stampOf(int publisher, int sequence) {
        byte[] text = new byte[STAMP_LENGTH];
        write(stamp(publisher, sequence), text, 0);
        return new String(text, US_ASCII);
    }

    private long stamp(int publisher, int sequence) {
        long identity = ((long) publisher << sequenceBits) | sequence;
        return (identity << CHECK_BITS) | check(identity);
    }

    private static void write(long stamp, byte[] message, int at) {
        message[at] = MARK;
        for (int i = DIGITS; i > 0; i--, stamp >>>= 5) {
            message[at + i] = ALPHABET[(int) (stamp & 31)];
        }
    }

    private int fill(byte[] message, int check) {
        System.arraycopy(letters, check, message, STAMP_LENGTH, message.length - STAMP_LENGTH - 1);
        message[message.length - 1] = END;
        return 0;
    }

    /** Reports every stamp in the bytes and returns how many there were. A damaged stamp is not one. */
    public int scan(byte[] bytes, int from, int to, Finder finder) {
        return scan(bytes, from, to, finder, true);
    }

    /** Escapes are undone only where the bytes as they stand hold no message or a damaged one. */
    private int scan(byte[] bytes, int from, int to, Finder finder, boolean mayUnescape) {
        int found = 0;
        int at = from;
        int unread = from;
        boolean mayBeEscaped = mayUnescape;
        while ((at = ByteSearch.either(bytes, at, to, (char) MARK, (char) MARK)) <= to - STAMP_LENGTH) {
            long stamp = readStamp(bytes, at);
            if (stamp < 0) {
                at++;
                continue;
            }
            int sequence = (int) (stamp >>> CHECK_BITS) & ((1 << sequenceBits) - 1);
            int publisher = (int) (stamp >>> (CHECK_BITS + sequenceBits));
            int length = lengthFrom(
                    bytes, from, at, to, sizes.of(publisher, sequence), (int) stamp & ((1 << CHECK_BITS) - 1));
            if (length < 0 && mayBeEscaped) {
                if (UnicodeEscapes.anyIn(bytes, unread, to)) {
                    return found + scanUnescaped(bytes, unread, to, finder);
                }
                mayBeEscaped = false;
            }
            finder.found(publisher, sequence, length > 0);
            found++;
            at += Math.max(length, STAMP_LENGTH);
            unread = at;
        }
        return found == 0 && mayBeEscaped && UnicodeEscapes.anyIn(bytes, from, to)
                ? scanUnescaped(bytes, from, to, finder)
                : found;
    }

    private int scanUnescaped(byte[] bytes, int from, int to, Finder finder) {
        byte[] plain = new byte[to - from];
        return scan(plain, 0, UnicodeEscapes.undo(bytes, from, to, plain), finder, false);
    }

    /** From the stamp to the end of its message; -1 if that is not intact. */
    private int lengthFrom(byte[] bytes, int from, int at, int to, long size, int check) {
        if (json != null) {
            return size <= to - from ? json.lengthFrom(bytes, from, at, to, (int) size, check) : -1;
        }
        return size <= to - at && hasBody(bytes, at, (int) size, check) ? (int) size : -1;
    }

    private long readStamp(byte[] bytes, int at) {
        long stamp = ((long) fourDigits(bytes, at + 1) << 40)
                | ((long) fourDigits(bytes, at + 5) << 20)
                | fourDigits(bytes, at + 9);
        return stamp >= 0 && check(stamp >>> CHECK_BITS) == (stamp & ((1 << CHECK_BITS) - 1)) ? stamp : -1;
    }

    /** Negative if any is not a digit. */
    private static int fourDigits(byte[] bytes, int at) {
        return (DIGIT_VALUES[bytes[at] & 0xFF] << 15)
                | (DIGIT_VALUES[bytes[at + 1] & 0xFF] << 10)
                | (DIGIT_VALUES[bytes[at + 2] & 0xFF] << 5)
                | DIGIT_VALUES[bytes[at + 3] & 0xFF];
    }

    private boolean hasBody(byte[] bytes, int at, int size, int check) {
        int end = at + size - 1;
        int lettersEnd = check + size - 1 - STAMP_LENGTH;
        return bytes[end] == END
                && lettersEnd <= letters.length
                && Arrays.equals(bytes, at + STAMP_LENGTH, end, letters, check, lettersEnd);
    }

    private int check(long identity) {
        long mixed = (identity ^ (key & ((1L << OFFSET_SHIFT) - 1))) * 0x9E3779B97F4A7C15L;
        long hash = ((mixed ^ (mixed >>> 32)) * 0xBF58476D1CE4E5B9L) >>> OFFSET_SHIFT;
        return (int) (hash + (key >>> OFFSET_SHIFT)) & ((1 << CHECK_BITS) - 1);
    }

    private static byte[] digitValues() {
        byte[] values = new byte[256];
        Arrays.fill(values, (byte) -1);
        for (byte value = 0; value < ALPHABET.length; value++) {
            values[ALPHABET[value]] = value;
        }
        return values;
    }
}
