package dev.pushbench.server.webrtc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.topic.Message;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;

/** A message that is too large for a channel, as {@code part} notices that are each valid JSON and made when asked for. */
final class Parts {
    private static final int DATA_FIELD_BYTES = "\",\"data\":\"".length();
    private static final int END_BYTES = "\"}".length();

    /** Enough for a notice's other fields. */
    private static final int ENVELOPE_BYTES = 128;

    private Parts() {}

    static Iterator<byte[]> of(Message message, int largest) {
        byte[] json = message.json();
        int[] cuts = cuts(
                json,
                Message.ID_OFFSET + message.idLength() + DATA_FIELD_BYTES,
                json.length - END_BYTES,
                largest - ENVELOPE_BYTES - message.idLength());
        int count = cuts.length - 1;
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    byte[] head = ("{\"notice\":\"part\",\"id\":\"" + message.id() + "\",\"index\":" + index
                                    + ",\"count\":" + count + ",\"data\":\"")
                            .getBytes(US_ASCII);
                    int length = cuts[index + 1] - cuts[index];
                    byte[] part = Arrays.copyOf(head, head.length + length + END_BYTES);
                    System.arraycopy(json, cuts[index], part, head.length, length);
                    System.arraycopy(json, json.length - END_BYTES, part, head.length + length, END_BYTES);
                    return part;
                })
                .iterator();
    }

    /** Both ends and the places between, none of them inside an escape or a character. */
    private static int[] cuts(byte[] json, int from, int to, int room) {
        IntStream.Builder cuts = IntStream.builder().add(from);
        int last = from;
        for (int at = from; at < to; ) {
            int next = at + lengthAt(json, at);
            if (next - last > room) {
                cuts.add(at);
                last = at;
            }
            at = next;
        }
        return cuts.add(to).build().toArray();
    }

    private static int lengthAt(byte[] json, int at) {
        if (json[at] == '\\') {
            return json[at + 1] == 'u' ? 6 : 2;
        }
        return json[at] >= 0 ? 1 : Integer.numberOfLeadingZeros(~json[at] << 24);
    }
}
