package dev.pushbench.lab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pushbench.lab.client.RawConnection;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Passes WebSockets on to a server, but for one frame with the lab's messages, which one client never gets. */
public final class LossyRelay implements AutoCloseable {

    /** A stamp that is not a probe's. */
    private static final Pattern STAMP = Pattern.compile("~(?!VVV)[0-9A-V]{12}");

    private static final int FRAMES_BEFORE_LOSS = 4;

    private final ServerSocket listener;
    private final URI server;
    private final boolean cuts;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicInteger frames = new AtomicInteger();
    private volatile long dropped;

    /** If it cuts, that client's connection ends with the frame. */
    public LossyRelay(URI server, boolean cuts) throws IOException {
        this.listener = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        this.server = server;
        this.cuts = cuts;
        inThread(this::accept, listener);
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** The messages in the frame that it kept back. */
    public long dropped() {
        return dropped;
    }

    private void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            Socket upstream = new Socket(server.getHost(), server.getPort());
            sockets.addAll(List.of(client, upstream));
            client.setTcpNoDelay(true);
            upstream.setTcpNoDelay(true);
            inThread(() -> client.getInputStream().transferTo(upstream.getOutputStream()), upstream);
            inThread(
                    () -> passDown(
                            new DataInputStream(new BufferedInputStream(upstream.getInputStream())),
                            client.getOutputStream()),
                    client);
        }
    }

    private void passDown(DataInputStream in, OutputStream out) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        out.write(head.toString().getBytes(ISO_8859_1));
        while (true) {
            int kind = in.readUnsignedByte();
            int length = in.readUnsignedByte();
            length = length == 126 ? in.readUnsignedShort() : length == 127 ? (int) in.readLong() : length;
            String payload = new String(in.readNBytes(length), ISO_8859_1);
            long messages = STAMP.matcher(payload).results().count();
            if (messages == 0 || frames.getAndIncrement() != FRAMES_BEFORE_LOSS) {
                out.write((RawConnection.frameHeader(kind, length) + payload).getBytes(ISO_8859_1));
                continue;
            }
            dropped = messages;
            if (cuts) {
                return;
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inThread(Work work, Closeable afterwards) {
        Thread thread = new Thread(() -> {
            try (afterwards) {
                work.run();
            } catch (IOException closed) {
                // Closing a socket is what ends the threads that use it.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
