package dev.pushbench.lab.client.framing.socketio;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;

/**
 * The head of a Socket.IO packet, as in {@code 51-/chat,7["photo",...]}. Its JSON is only located, since it may be large.
 *
 * @param attachments how many binary frames follow
 * @param id of the acknowledgement that it asks for or gives; negative if there is none
 * @param dataFrom where the JSON begins
 */
record Packet(Type type, int attachments, String namespace, long id, int dataFrom) {
    static final String MAIN_NAMESPACE = "/";

    private static final List<Type> TYPES =
            List.of(Type.CONNECT, Type.DISCONNECT, Type.EVENT, Type.ACK, Type.CONNECT_ERROR, Type.EVENT, Type.ACK);
    private static final int FIRST_BINARY_TYPE = 5;

    enum Type {
        CONNECT,
        DISCONNECT,
        EVENT,
        ACK,
        CONNECT_ERROR
    }

    /** Empty if the bytes are no packet. */
    static Optional<Packet> parse(byte[] bytes, int from, int to) {
        int type = from < to ? bytes[from] - '0' : -1;
        if (type < 0 || type >= TYPES.size()) {
            return Optional.empty();
        }
        int at = from + 1;
        int attachments = 0;
        if (type >= FIRST_BINARY_TYPE) {
            int end = afterDigits(bytes, at, to);
            if (end == at || end - at > 9 || end == to || bytes[end] != '-') {
                return Optional.empty();
            }
            attachments = (int) number(bytes, at, end);
            at = end + 1;
        }
        String namespace = MAIN_NAMESPACE;
        if (at < to && bytes[at] == '/') {
            int start = at;
            while (at < to && bytes[at] != ',') {
                at++;
            }
            namespace = new String(bytes, start, at - start, UTF_8);
            at = Math.min(at + 1, to);
        }
        int end = afterDigits(bytes, at, to);
        return end - at > 18
                ? Optional.empty()
                : Optional.of(new Packet(
                        TYPES.get(type), attachments, namespace, end == at ? -1 : number(bytes, at, end), end));
    }

    private static int afterDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    private static long number(byte[] bytes, int from, int to) {
        return Long.parseLong(new String(bytes, from, to - from, US_ASCII));
    }
}
