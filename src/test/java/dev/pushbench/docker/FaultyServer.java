package dev.pushbench.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An event stream that loses its sixth message and sends its ninth twice. It needs only the JDK, so that its class file
 * runs in any container.
 */
public final class FaultyServer {
    private static final Map<String, List<Socket>> SUBSCRIBERS = new HashMap<>();
    private static final Map<String, Integer> PUBLISHED = new HashMap<>();

    private FaultyServer() {}

    public static void main(String[] args) throws IOException {
        try (ServerSocket server = new ServerSocket(8080, 4096)) {
            System.out.println("listening");
            while (true) {
                Socket client = server.accept();
                // A publisher connects long before its first request.
                new Thread(() -> serve(client)).start();
            }
        }
    }

    private static void serve(Socket client) {
        try {
            readRequest(client);
        } catch (IOException gone) {
            System.out.println("dropped a client: " + gone.getMessage());
        }
    }

    private static void readRequest(Socket client) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        String[] request = String.valueOf(in.readLine()).split(" ", -1);
        int length = 0;
        boolean admitted = false;
        for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
            String header = line.toLowerCase(Locale.ROOT);
            length = header.startsWith("content-length:")
                    ? Integer.parseInt(header.substring(15).strip())
                    : length;
            admitted |= header.equals("x-key: open-sesame");
        }
        if (!admitted) {
            client.close();
            return;
        }
        StringBuilder body = new StringBuilder();
        while (body.length() < length) {
            body.append((char) in.read());
        }
        answer(client, request[0], request[1], body.toString());
    }

    private static synchronized void answer(Socket client, String method, String topic, String body)
            throws IOException {
        List<Socket> audience = SUBSCRIBERS.computeIfAbsent(topic, unused -> new ArrayList<>());
        if (method.equals("GET")) {
            write(client, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
            audience.add(client);
            return;
        }
        int count = body.startsWith("~VVV") ? 0 : PUBLISHED.merge(topic, 1, Integer::sum);
        if (count == 1) {
            System.out.println("load " + PUBLISHED.size() + " began");
        }
        audience.forEach(subscriber ->
                write(subscriber, ("data:" + body + "\n\n").repeat(count == 6 ? 0 : count == 9 ? 2 : 1)));
        write(client, "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n");
        client.close();
    }

    private static void write(Socket client, String text) {
        try {
            client.getOutputStream().write(text.getBytes(UTF_8));
        } catch (IOException gone) {
            // The lab's audit says who got what.
        }
    }
}
