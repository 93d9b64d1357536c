package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's end of one connection, which a test plays byte by byte. Text has one character for each byte. */
public final class RawConnection implements AutoCloseable {
    public static final String EVENT_STREAM =
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream; charset=utf-8\r\nTransfer-Encoding: chunked\r\n";
    public static final int TEXT = 0x81;
    public static final int CLOSE = 0x88;

    public final Socket socket;
    public final DataInputStream in;

    /** The names of the headers are in lower case. */
    public record Request(String line, Map<String, String> headers, String body) {}

    public record Frame(int kind, String payload) {}

    RawConnection(Socket socket) throws IOException {
        this.socket = socket;
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        socket.setSoTimeout(ClientFixture.PATIENCE_MILLIS);
    }

    public Request request() throws IOException {
        String first = line().replace(" HTTP/1.1", "");
        Map<String, String> headers = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] header = line.split(": ", 2);
            headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
        return new Request(first, headers, new String(body, ISO_8859_1));
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
            line.append((char) next);
        }
        return line.toString().strip();
    }

    public void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    public void reply(int status, String body, String... headers) throws IOException {
        write("HTTP/1.1 " + status + " X\r\nContent-Length: " + body.length() + "\r\n" + lines(headers) + body);
    }

    /** Reads the request, and begins an event stream. */
    public Request stream(String... headers) throws IOException {
        Request request = request();
        write(EVENT_STREAM + lines(headers));
        return request;
    }

    /** An empty one ends the response. */
    public void chunk(String text) throws IOException {
        write(Integer.toHexString(text.length()) + "\r\n" + text + "\r\n");
    }

    /** Reads the request, and grants a WebSocket. */
    public Request upgrade(String... headers) throws IOException, GeneralSecurityException {
        Request request = request();
        String challenge = request.headers.get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        byte[] proof = MessageDigest.getInstance("SHA-1").digest(challenge.getBytes(US_ASCII));
        write("HTTP/1.1 101 X\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
                + Base64.getEncoder().encodeToString(proof) + "\r\n" + lines(headers));
        return request;
    }

    private static String lines(String... headers) {
        return Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n";
    }

    /** The kind is the frame's first byte. */
    public void frame(int kind, String payload) throws IOException {
        write(frameHeader(kind, payload.length()) + payload);
    }

    public static String frameHeader(int kind, long length) {
        ByteBuffer header = ByteBuffer.allocate(10).put((byte) kind);
        if (length < 126) {
            header.put((byte) length);
        } else if (length < 65_536) {
            header.put((byte) 126).putShort((short) length);
        } else {
            header.put((byte) 127).putLong(length);
        }
        return new String(header.array(), 0, header.position(), ISO_8859_1);
    }

    public Frame frame() throws IOException {
        int kind = in.readUnsignedByte();
        int length = in.readUnsignedByte() & 0x7F;
        length = length == 126 ? in.readUnsignedShort() : length;
        byte[] mask = in.readNBytes(4);
        byte[] payload = in.readNBytes(length);
        for (int i = 0; i < length; i++) {
            payload[i] ^= mask[i % 4];
        }
        return new Frame(kind, new String(payload, ISO_8859_1));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
