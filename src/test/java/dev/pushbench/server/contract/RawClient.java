package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A bare socket, for what well-behaved clients refuse to do: send bad frames, stop reading, count bytes. */
final class RawClient implements AutoCloseable {
    static final int CONTINUATION = 0;
    static final int TEXT = 1;
    static final int BINARY = 2;
    static final int CLOSE = 8;
    static final int PING = 9;
    static final int PONG = 10;

    /** The payload has one char for each byte. */
    record Frame(int opcode, String payload) {}

    private final Socket socket = new CountingSocket();
    private final OutputStream out;
    private final DataInputStream in;
    private final int port;
    long bytesSent;
    long bytesReceived;

    RawClient(Service service) throws IOException {
        this(service, "http/1.1");
    }

    /** The protocol is what it asks for in a TLS handshake. */
    RawClient(Service service, String protocol) throws IOException {
        port = service.port;
        socket.setReceiveBufferSize(32 * 1024);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Service.PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        Socket outer = service.wiring.tls() ? secure(protocol) : socket;
        in = new DataInputStream(new BufferedInputStream(outer.getInputStream()));
        out = outer.getOutputStream();
    }

    private Socket secure(String protocol) throws IOException {
        SSLSocket tls = (SSLSocket) Wiring.trust().getSocketFactory().createSocket(socket, "127.0.0.1", port, true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setApplicationProtocols(new String[] {protocol});
        tls.setSSLParameters(parameters);
        tls.startHandshake();
        return tls;
    }

    static RawClient webSocket(Service service, String path) throws IOException {
        RawClient client = new RawClient(service);
        assertThat(client.upgrade(path)).startsWith("HTTP/1.1 101");
        return client;
    }

    /** Returns the response's head. */
    String upgrade(String path, String... headers) throws IOException {
        Stream<String> handshake = Stream.of(
                "Upgrade: websocket",
                "Connection: Upgrade",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: cHVzaGJlbmNoIHRlc3RzIQ==");
        get(path, Stream.concat(handshake, Stream.of(headers)).toArray(String[]::new));
        return readThrough("\r\n\r\n");
    }

    void get(String path, String... headers) throws IOException {
        String extra = Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
        write("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1:" + port + "\r\n" + extra + "\r\n");
    }

    void write(String text) throws IOException {
        write(text.getBytes(ISO_8859_1));
    }

    void write(byte[] bytes) throws IOException {
        out.write(bytes);
    }

    static byte[] frame(int opcode, boolean last, byte[] payload) {
        ByteBuffer frame = ByteBuffer.allocate(payload.length + 14).put((byte) ((last ? 0x80 : 0) | opcode));
        if (payload.length < 126) {
            frame.put((byte) (0x80 | payload.length));
        } else if (payload.length < 65_536) {
            frame.put((byte) 0xfe).putShort((short) payload.length);
        } else {
            frame.put((byte) 0xff).putLong(payload.length);
        }
        frame.putInt(0).put(payload); // A mask of zeros leaves the payload as it is.
        return Arrays.copyOf(frame.array(), frame.position());
    }

    void send(int opcode, String payload) throws IOException {
        write(frame(opcode, true, payload.getBytes(ISO_8859_1)));
    }

    /** Joins fragments, into which Tomcat cuts a message of more than 8 KB. */
    Frame readFrame() throws IOException {
        ByteBuffer head = ByteBuffer.wrap(read(2));
        boolean last = head.get(0) < 0;
        int opcode = head.get() & 0x0f;
        int length = head.get();
        if (length == 126) {
            length = ByteBuffer.wrap(read(2)).getChar();
        } else if (length == 127) {
            length = (int) ByteBuffer.wrap(read(8)).getLong();
        }
        String payload = new String(read(length), ISO_8859_1);
        return new Frame(opcode, last ? payload : payload + readFrame().payload());
    }

    /** Skips to the close frame, checks that the connection ends behind it, and returns its code. */
    int readCloseCode() throws IOException {
        Frame frame = readFrame();
        while (frame.opcode() != CLOSE) {
            frame = readFrame();
        }
        assertThat(readToEnd()).isEmpty();
        return frame.payload().charAt(0) << 8 | frame.payload().charAt(1);
    }

    String readThrough(String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
            text.append((char) in.readUnsignedByte());
        }
        return text.toString();
    }

    String readToEnd() throws IOException {
        StringBuilder text = new StringBuilder();
        long deadline = System.nanoTime() + Service.PATIENCE.toNanos();
        for (int b = in.read(); b >= 0; b = in.read()) {
            // Heartbeats would keep the socket's own timeout from ever running out.
            assertThat(deadline - System.nanoTime())
                    .as("time left for the connection to end")
                    .isPositive();
            text.append((char) b);
        }
        return text.toString();
    }

    byte[] read(int count) throws IOException {
        byte[] bytes = new byte[count];
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** Counts below TLS, as the service does. */
    private final class CountingSocket extends Socket {
        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read(byte[] bytes, int from, int most) throws IOException {
                    int count = super.read(bytes, from, most);
                    bytesReceived += Math.max(0, count);
                    return count;
                }
            };
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            OutputStream wire = super.getOutputStream();
            return new FilterOutputStream(wire) {
                @Override
                public void write(byte[] bytes, int from, int count) throws IOException {
                    wire.write(bytes, from, count);
                    bytesSent += count;
                }
            };
        }
    }
}
