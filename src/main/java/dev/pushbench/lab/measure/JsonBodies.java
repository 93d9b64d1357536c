package dev.pushbench.lab.measure;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Messages that look like a feed of trades, and compress as one does: {@code {"ref":"STAMP","trades":[{...}]}}.
 *
 * <p>Each is a stretch of one long made-up feed, cut after the last field that fits; letters after the stamp make up
 * the exact size. An envelope may put backslashes before the quotes, and the check allows for that.
 */
final class JsonBodies {
    private static final String HEAD = "{\"ref\":\"";
    private static final String MIDDLE = "\",\"trades\":[";
    private static final String BETWEEN_TRADES = "},";
    private static final byte[] TAIL = "}]}".getBytes(US_ASCII);
    private static final int FIELDS = 7;

    /** So many that a compressor seldom meets the same stretch twice within its 32 KB. */
    private static final int STARTS = 1 << 14;

    /** Three envelopes deep. */
    private static final int MOST_BACKSLASHES = 7;

    private static final List<String> VENUES = List.of("XNYS", "XNAS", "BATS", "ARCX", "IEXG");

    private final byte[] letters;
    private final String feed;

    /** For each field, where it starts in the feed, and how many quotes come before it. */
    private final int[] starts;

    private final int[] quotes;
    private final AtomicReferenceArray<Form> forms = new AtomicReferenceArray<>(MOST_BACKSLASHES + 1);

    /** The text with so many backslashes before each quote. */
    private record Form(Text head, Text middle, Text feed) {}

    private static final class Text {
        final byte[] bytes;

        Text(String plain, int backslashes) {
            bytes = plain.replace("\"", "\\".repeat(backslashes) + '"').getBytes(US_ASCII);
        }

        boolean isAt(byte[] other, int at) {
            return Arrays.equals(other, at, at + bytes.length, bytes, 0, bytes.length);
        }
    }

    JsonBodies(long key, int largestSize, byte[] letters) {
        this.letters = letters;
        SplittableRandom random = new SplittableRandom(key);
        List<String> symbols = Stream.generate(() -> random.ints(4, 'A', 'Z' + 1)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()))
                .limit(40)
                .toList();
        int[] cents = random.ints(symbols.size(), 2_000, 60_000).toArray();
        long millis = 1_700_000_000_000L;
        // No trade is shorter than 100 bytes.
        starts = new int[(STARTS + largestSize / 100 + 1) * FIELDS];
        quotes = new int[starts.length];
        StringBuilder text = new StringBuilder();
        int quoted = 0;
        for (int field = 0; field < starts.length; ) {
            int symbol = random.nextInt(symbols.size());
            cents[symbol] = Math.max(100, cents[symbol] + random.nextInt(-5, 6));
            millis += random.nextInt(40);
            for (String next : List.of(
                    BETWEEN_TRADES + "{\"symbol\":\"" + symbols.get(symbol) + '"',
                    ",\"price\":" + cents[symbol] / 100 + '.' + cents[symbol] / 10 % 10 + cents[symbol] % 10,
                    ",\"size\":" + (random.nextBoolean() ? 100 * random.nextInt(1, 10) : random.nextInt(1, 100)),
                    ",\"side\":\"" + (random.nextBoolean() ? "buy" : "sell") + '"',
                    ",\"venue\":\"" + VENUES.get(random.nextInt(VENUES.size())) + '"',
                    ",\"time\":" + millis,
                    ",\"order\":\"" + HexFormat.of().toHexDigits(random.nextInt()) + '"')) {
                starts[field] = text.length();
                quotes[field++] = quoted;
                quoted += next.endsWith("\"") ? 4 : 2;
                text.append(next);
            }
        }
        feed = text.toString();
    }

    /** Fills a message but for its stamp, and returns where that goes. */
    int fill(byte[] message, int check) {
        Form form = form(0);
        int first = firstField(check);
        int last = fieldAfter(first, message.length);
        ByteBuffer.wrap(message)
                .put(form.head.bytes)
                .position(HEAD.length() + Payloads.STAMP_LENGTH)
                .put(letters, check, padding(first, last, message.length))
                .put(form.middle.bytes)
                .put(form.feed.bytes, from(first, 0), to(last, 0) - from(first, 0))
                .put(TAIL);
        return HEAD.length();
    }

    /** The number of bytes from the stamp to the end of its message, or -1 if the message is not intact. */
    int lengthFrom(byte[] bytes, int from, int stamp, int to, int size, int check) {
        int backslashes = 0;
        while (backslashes < MOST_BACKSLASHES
                && stamp - 2 - backslashes >= from
                && bytes[stamp - 2 - backslashes] == '\\') {
            backslashes++;
        }
        Form form = form(backslashes);
        int first = firstField(check);
        int last = fieldAfter(first, size);
        if (padding(first, last, size) > letters.length - check) {
            return -1; // The stamp names a message larger than any that was sent.
        }
        int head = stamp - form.head.bytes.length;
        int padding = stamp + Payloads.STAMP_LENGTH;
        int middle = padding + padding(first, last, size);
        int trades = middle + form.middle.bytes.length;
        int tail = trades + to(last, backslashes) - from(first, backslashes);
        boolean intact = head >= from
                && tail + TAIL.length <= to
                && form.head.isAt(bytes, head)
                && Arrays.equals(bytes, padding, middle, letters, check, check + middle - padding)
                && form.middle.isAt(bytes, middle)
                && Arrays.equals(bytes, trades, tail, form.feed.bytes, from(first, backslashes), to(last, backslashes))
                && Arrays.equals(bytes, tail, tail + TAIL.length, TAIL, 0, TAIL.length);
        return intact ? tail + TAIL.length - stamp : -1;
    }

    private Form form(int backslashes) {
        Form form = forms.get(backslashes);
        if (form == null) {
            form = new Form(new Text(HEAD, backslashes), new Text(MIDDLE, backslashes), new Text(feed, backslashes));
            forms.set(backslashes, form);
        }
        return form;
    }

    private static int firstField(int check) {
        return check % STARTS * FIELDS;
    }

    /** The first field that does not fit. */
    private int fieldAfter(int first, int size) {
        int found =
                Arrays.binarySearch(starts, first, Math.min(starts.length, first + size), from(first, 0) + room(size));
        return found >= 0 ? found : -found - 2;
    }

    private int padding(int first, int last, int size) {
        return room(size) - (to(last, 0) - from(first, 0));
    }

    private static int room(int size) {
        return size - HEAD.length() - Payloads.STAMP_LENGTH - MIDDLE.length() - TAIL.length;
    }

    private int from(int first, int backslashes) {
        return to(first, backslashes) + BETWEEN_TRADES.length();
    }

    private int to(int field, int backslashes) {
        return starts[field] + quotes[field] * backslashes;
    }
}
