package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Passes TCP on to a service, until it is told to cut every connection and answer 502 as a real proxy would, or to go
 * silent as a network does.
 */
final class FailingProxy implements AutoCloseable {

    private static final byte[] BAD_GATEWAY =
            "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".getBytes(US_ASCII);

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<String> refused = new CopyOnWriteArrayList<>();
    private final Service service;
    private boolean failing;
    private boolean silent;

    FailingProxy(Service service) throws IOException {
        this.service = service;
        threads.submit(() -> {
            while (true) {
                take(listener.accept());
            }
        });
    }

    URI uri(String path) {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort() + path);
    }

    synchronized void fail() throws IOException {
        failing = true;
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    /** Closes nothing. What is sent meanwhile arrives after {@link #recover}, as TCP would send it again. */
    synchronized void goSilent() {
        silent = true;
    }

    synchronized void recover() {
        failing = false;
        silent = false;
        notifyAll();
    }

    private synchronized void awaitEndOfSilence() throws InterruptedException {
        while (silent) {
            wait();
        }
    }

    /** The first line of each request that got a 502. */
    List<String> refused() {
        return refused;
    }

    private synchronized void take(Socket client) throws IOException {
        sockets.add(client);
        if (failing) {
            threads.submit(() -> refuse(client));
            return;
        }
        Socket server = new Socket(listener.getInetAddress(), service.port);
        sockets.add(server);
        threads.submit(() -> copy(client, server));
        threads.submit(() -> copy(server, client));
    }

    private long refuse(Socket client) throws IOException {
        try (client) {
            BufferedReader request = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            String firstLine = request.readLine();
            client.getOutputStream().write(BAD_GATEWAY);
            client.shutdownOutput();
            refused.add(String.valueOf(firstLine));
            return request.skip(Long.MAX_VALUE); // Closing on unread bytes would send a reset in place of the answer.
        }
    }

    private Void copy(Socket from, Socket to) throws IOException, InterruptedException {
        try (to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[8192];
            while (true) {
                int count = from.getInputStream().read(bytes);
                awaitEndOfSilence();
                if (count < 0) {
                    return null;
                }
                to.getOutputStream().write(bytes, 0, count);
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        fail();
        threads.shutdownNow();
    }
}
