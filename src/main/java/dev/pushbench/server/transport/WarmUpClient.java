package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@link WarmUp}'s client. It sends fixed bytes, since a real client would take longer to load than it saves. */
final class WarmUpClient {
    private static final String HANDSHAKE = """
            Upgrade: websocket\r
            Connection: Upgrade\r
            Sec-WebSocket-Version: 13\r
            Sec-WebSocket-Key: cHVzaGJlbmNoIHdhcm11cA==\r
            """;

    private static final String TEXT = "warm-up!";

    /** A mask of zeros leaves the text as it is. */
    private static final String FRAME = "\u0081\u0088\0\0\0\0" + TEXT;

    /** How the warm-up's server answers whatever the shortcut passes up. */
    private static final String REFUSAL = "HTTP/1.1 404";

    private static final String CURSOR_FIELD = "\"cursor\":\"";

    private final SocketAddress address;
    private final String commonHeaders;
    private final int timeoutMillis;
    private final byte[] buffer = new byte[1024];

    WarmUpClient(SocketAddress address, @Nullable String token, Duration timeout) {
        this.address = address;
        this.commonHeaders = "Host: localhost\r\n" + (token == null ? "" : "Authorization: Bearer " + token + "\r\n");
        this.timeoutMillis = (int) timeout.toMillis();
    }

    /** Has one message echoed, and another delivered to a WebSocket, an event stream and a long poll. */
    void useEachTransport() throws IOException {
        try (Socket echo = connect();
                Socket frames = connect();
                Socket events = connect();
                Socket polls = connect()) {
            get(echo, "/echo/ws", HANDSHAKE);
            get(frames, "/topics/t/ws", HANDSHAKE);
            get(events, "/topics/t/sse", "");
            get(polls, "/topics/t/long-poll", "");
            readUntil(echo, "\r\n\r\n");
            readUntil(frames, "ready");
            readUntil(events, "ready");
            String reply = readUntil(polls, "]}");
            int cursor = reply.indexOf(CURSOR_FIELD) + CURSOR_FIELD.length();
            String poll = "/topics/t/long-poll?after=" + reply.substring(cursor, reply.indexOf('"', cursor));
            get(polls, poll, "");
            write(echo, FRAME);
            write(frames, FRAME);
            readUntil(echo, TEXT);
            readUntil(frames, TEXT);
            readUntil(events, TEXT);
            readUntil(polls, "]}");
            get(polls, poll, "");
            readUntil(polls, "]}");
        }
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        socket.setSoTimeout(timeoutMillis);
        // An orderly close would block its port for a minute, and that may be the one which the service is to open.
        socket.setSoLinger(true, 0);
        socket.connect(address, timeoutMillis);
        return socket;
    }

    private void get(Socket socket, String target, String headers) throws IOException {
        write(socket, "GET " + target + " HTTP/1.1\r\n" + commonHeaders + headers + "\r\n");
    }

    private static void write(Socket socket, String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }

    private String readUntil(Socket socket, String wanted) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(wanted) < 0) {
            int count =
                    text.indexOf(REFUSAL) == 0 ? -1 : socket.getInputStream().read(buffer);
            if (count < 0) {
                throw new EOFException("Its request was refused");
            }
            text.append(new String(buffer, 0, count, ISO_8859_1));
        }
        return text.toString();
    }
}
