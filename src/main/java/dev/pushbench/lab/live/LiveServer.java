package dev.pushbench.lab.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.LiveOutline;
import dev.pushbench.lab.report.Standing;
import dev.pushbench.lab.report.html.Html;
import dev.pushbench.lab.result.Snapshot;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** The page and the metrics, on loopback. */
final class LiveServer implements AutoCloseable {
    /** Ten minutes. */
    private static final int MOST_SNAPSHOTS = 600;

    private static final String TEXT = "text/plain; charset=utf-8";

    /** A web page could have any other name lead to this machine, and then read what is served here. */
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private final ExecutorService threads = Executors.newFixedThreadPool(4);
    private final HttpServer server;
    private final Deque<Snapshot> history = new ArrayDeque<>();
    private Standing standing = new Standing("pushbench", 0, 0, 0, "starting", null, List.of());

    LiveServer(int port) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://" + server.getAddress().getAddress().getHostAddress() + ":"
                + server.getAddress().getPort() + "/";
    }

    synchronized void show(Standing latest) {
        standing = latest;
        Snapshot run = latest.run();
        if (run == null) {
            return;
        }
        history.removeIf(earlier -> !earlier.id().equals(run.id()) || earlier.seconds() >= run.seconds());
        history.addLast(run);
        if (history.size() > MOST_SNAPSHOTS) {
            history.removeFirst();
        }
    }

    synchronized Document page() {
        return LiveOutline.of(standing, List.copyOf(history));
    }

    private synchronized String metrics() {
        return PrometheusText.of(standing);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String host = requireNonNullElse(exchange.getRequestHeaders().getFirst("Host"), "localhost");
            String path = exchange.getRequestURI().getPath();
            if (!OWN_HOST.matcher(host).matches()) {
                send(exchange, 403, TEXT, "Ask for 127.0.0.1 or localhost.\n");
            } else if (!exchange.getRequestMethod().matches("GET|HEAD")) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, 405, TEXT, "Use GET.\n");
            } else if (path.equals("/")) {
                send(exchange, 200, "text/html; charset=utf-8", Html.live(page()));
            } else if (path.equals("/metrics")) {
                send(exchange, 200, PrometheusText.CONTENT_TYPE, metrics());
            } else {
                send(exchange, 404, TEXT, "The charts are at / and the metrics at /metrics.\n");
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
        } else {
            byte[] body = text.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
