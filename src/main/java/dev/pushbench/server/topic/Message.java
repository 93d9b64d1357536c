package dev.pushbench.server.topic;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** A published message, held only as the JSON that every transport sends: {@code {"id":"…","data":"…"}}. */
public final class Message {
    /** Where the id begins in {@link #json()}. */
    public static final int ID_OFFSET = "{\"id\":\"".length();

    /** This object, its array's header and padding, and its share of a ring that may be three quarters empty. */
    private static final int OVERHEAD_BYTES = 72;

    private final byte[] json;
    private final int idLength;
    private final long arrivalNanos;

    Message(Cursor id, byte[] escapedData, long arrivalNanos) {
        String idText = id.toString();
        byte[] opening = ("{\"id\":\"" + idText + "\",\"data\":\"").getBytes(US_ASCII);
        json = Arrays.copyOf(opening, opening.length + escapedData.length + 2);
        System.arraycopy(escapedData, 0, json, opening.length, escapedData.length);
        json[json.length - 2] = '"';
        json[json.length - 1] = '}';
        this.idLength = idText.length();
        this.arrivalNanos = arrivalNanos;
    }

    /** The array itself, shared by all readers, who must not change it. */
    public byte[] json() {
        return json;
    }

    public String id() {
        return new String(json, ID_OFFSET, idLength, US_ASCII);
    }

    public int idLength() {
        return idLength;
    }

    public long arrivalNanos() {
        return arrivalNanos;
    }

    long retainedBytes() {
        return (long) json.length + OVERHEAD_BYTES;
    }
}
