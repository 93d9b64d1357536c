package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Clients that keep to every limit, but pause in the middle of what they send or read nothing. */
final class SlowClients implements AutoCloseable {
    enum Kind {
        PAUSED_UPLOAD,
        PAUSED_CHUNKS,
        PAUSED_FRAME,
        PAUSED_FRAGMENTS,
        POLLER,
        PIPELINER,
        EVENT_STREAM,
        WEB_SOCKET,
        UNREAD_ECHO,
        UNREAD_ECHO_FRAMES,
        STOMP_SUBSCRIBER,
        PAUSED_STOMP_FRAME,
        SOCKJS_STREAM,
        ABSENT_SOCKJS_POLLER;

        static List<Kind> of(EngineName engine) {
            return Stream.of(values())
                    .filter(kind -> engine == EngineName.SERVLET || kind.compareTo(STOMP_SUBSCRIBER) < 0)
                    .toList();
        }
    }

    private static final String STOMP_CONNECT = "CONNECT\naccept-version:1.2\n\n\0";

    final List<RawClient> open = new ArrayList<>();

    private final Service service;
    private final ExecutorService writers = Executors.newCachedThreadPool();

    SlowClients(Service service) {
        this.service = service;
    }

    /** A sender pauses after so many bytes, and a reader starts {@code after} a cursor. */
    RawClient add(Kind kind, String topic, String after, int bytes) throws IOException {
        String path = "/topics/" + topic + "/";
        String text = "x".repeat(bytes);
        RawClient client = new RawClient(service);
        open.add(client);
        switch (kind) {
            case PAUSED_UPLOAD ->
                send(client, head("POST", path + "messages", "Content-Length: " + (bytes + 1)) + text);
            case PAUSED_CHUNKS ->
                send(
                        client,
                        head("POST", path + "messages", "Transfer-Encoding: chunked") + Integer.toHexString(bytes)
                                + "\r\n" + text + "\r\n");
            case PAUSED_FRAME -> {
                String whole = frame(true, text + "x");
                upgrade(client, path + "ws?receive=false", whole.substring(0, whole.length() - 1));
            }
            case PAUSED_FRAGMENTS -> upgrade(client, path + "ws?receive=false", frame(false, text));
            case POLLER -> client.get(path + "long-poll?after=" + after);
            case PIPELINER ->
                send(
                        client,
                        head("GET", path + "long-poll?after=" + after, "Accept: */*")
                                .repeat(1 + bytes / 1000));
            case EVENT_STREAM -> client.get(path + "sse?after=" + after);
            case WEB_SOCKET -> upgrade(client, path + "ws?after=" + after, "");
            case UNREAD_ECHO -> send(client, (head("POST", "/echo", "Content-Length: " + bytes) + text).repeat(2));
            case UNREAD_ECHO_FRAMES ->
                upgrade(client, "/echo/ws", frame(true, text).repeat(2));
            case STOMP_SUBSCRIBER ->
                upgrade(
                        client,
                        "/stomp",
                        frame(true, STOMP_CONNECT)
                                + frame(true, "SUBSCRIBE\nid:1\ndestination:/topic/" + topic + "\n\n\0"));
            case PAUSED_STOMP_FRAME ->
                upgrade(
                        client,
                        "/stomp",
                        frame(true, STOMP_CONNECT) + frame(true, "SEND\ndestination:/topic/" + topic + "\n\n" + text));
            case SOCKJS_STREAM, ABSENT_SOCKJS_POLLER -> {
                String transport = kind == Kind.SOCKJS_STREAM ? "xhr_streaming" : "xhr";
                send(
                        client,
                        head(
                                "POST",
                                path + "sockjs/0/" + Service.freshTopic() + "/" + transport + "?after=" + after,
                                "Content-Length: 0"));
            }
        }
        return client;
    }

    private static String head(String method, String path, String header) {
        return method + " " + path + " HTTP/1.1\r\nHost: x\r\n" + header + "\r\n\r\n";
    }

    private static String frame(boolean last, String text) {
        return new String(RawClient.frame(RawClient.TEXT, last, text.getBytes(ISO_8859_1)), ISO_8859_1);
    }

    private void upgrade(RawClient client, String path, String frames) throws IOException {
        assertThat(client.upgrade(path)).startsWith("HTTP/1.1 101");
        send(client, frames);
    }

    /** The service may stop reading, or refuse and close. */
    private void send(RawClient client, String bytes) {
        writers.submit(() -> {
            client.write(bytes);
            return bytes.length();
        });
    }

    void disconnect(int index) throws IOException {
        open.remove(index).close();
    }

    @Override
    public void close() throws IOException {
        while (!open.isEmpty()) {
            disconnect(0);
        }
        writers.shutdownNow();
    }
}
