package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** HTTP/2 frame by frame, so that a test decides which stream's window opens. The connection's never shuts. */
final class RawHttp2 implements AutoCloseable {
    static final int WINDOW = 65_535;

    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int RESET = 3;
    private static final int SETTINGS = 4;
    private static final int WINDOW_UPDATE = 8;
    private static final int END_STREAM_OR_ACK = 1;
    private static final int END_HEADERS = 4;
    private static final int CANCEL = 8;

    final RawClient socket;

    private final Service service;
    private final List<Request> requests = new ArrayList<>();

    RawHttp2(Service service) throws IOException {
        this.service = service;
        socket = new RawClient(service, "h2");
        socket.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
        send(SETTINGS, 0, 0, new byte[0]);
        send(WINDOW_UPDATE, 0, 0, 1 << 30);
    }

    Request get(String path) throws IOException {
        Request request = new Request(2 * requests.size() + 1);
        requests.add(request);
        StringBuilder block = new StringBuilder();
        String scheme = service.wiring.tls() ? "https" : "http";
        List<String> fields = List.of(":method", "GET", ":scheme", scheme, ":authority", "x", ":path", path);
        for (int i = 0; i < fields.size(); i++) {
            block.append(i % 2 == 0 ? "\0" : "")
                    .append((char) fields.get(i).length())
                    .append(fields.get(i));
        }
        send(
                HEADERS,
                END_STREAM_OR_ACK | END_HEADERS,
                request.id,
                block.toString().getBytes(ISO_8859_1));
        return request;
    }

    void readUntil(BooleanSupplier done) throws IOException {
        long deadline = System.nanoTime() + Service.PATIENCE.toNanos();
        while (!done.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left for a frame").isPositive();
            ByteBuffer head = ByteBuffer.wrap(socket.read(9));
            int type = head.get(3);
            boolean flagged = (head.get(4) & END_STREAM_OR_ACK) != 0;
            byte[] payload = socket.read(head.getInt(0) >>> 8);
            if (head.getInt(5) != 0) {
                Request request = requests.get(head.getInt(5) / 2);
                request.body.append(type == DATA ? new String(payload, ISO_8859_1) : "");
                request.ended |= flagged;
                request.reset |= type == RESET;
            } else if (type == SETTINGS && !flagged) {
                send(SETTINGS, END_STREAM_OR_ACK, 0, new byte[0]);
            }
        }
    }

    private void send(int type, int flags, int stream, int word) throws IOException {
        send(type, flags, stream, ByteBuffer.allocate(4).putInt(word).array());
    }

    private void send(int type, int flags, int stream, byte[] payload) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(9 + payload.length).putInt(payload.length << 8 | type);
        socket.write(frame.put((byte) flags).putInt(stream).put(payload).array());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    final class Request {
        final StringBuilder body = new StringBuilder();
        boolean ended;
        boolean reset;

        private final int id;

        private Request(int id) {
            this.id = id;
        }

        Request allow(int bytes) throws IOException {
            send(WINDOW_UPDATE, 0, id, bytes);
            return this;
        }

        Request await(String text) throws IOException {
            readUntil(() -> body.indexOf(text) >= 0);
            return this;
        }

        void cancel() throws IOException {
            send(RESET, 0, id, CANCEL);
        }
    }
}
