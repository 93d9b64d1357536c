package dev.pushbench.lab;

import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;

/**
 * A push server that misbehaves as a script tells it to. It runs on one thread, shares no code with the real one, and
 * has neither Actuator nor echo routes.
 */
public final class ScriptedServer implements AutoCloseable {
    private static final String PROBE = "~VVV";

    private final LoopResources thread = LoopResources.create("scripted", 1, true);
    private final Map<String, Feed> feeds = new HashMap<>();
    private final ChannelGroup connections = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
    private final Set<String> idempotencyKeys = new HashSet<>();
    private final Set<String> peers = ConcurrentHashMap.newKeySet();
    private final Script script;
    private final DisposableServer server;

    /** Decides the fate of a topic's nth message, counted from 0 without probes. */
    public interface Script {
        void handle(int n, Feed feed);
    }

    /** One topic, as a script sees it. */
    public final class Feed {
        private final List<String> published = new ArrayList<>();
        private final List<String> entries = new ArrayList<>();
        private final Sinks.Many<Integer> appended = Sinks.many().replay().all();
        private boolean refused;

        public void deliver(int n) {
            deliverText(published.get(n));
        }

        public String text(int n) {
            return published.get(n);
        }

        public void deliverCorrupted(int n) {
            String text = published.get(n);
            deliverText(text.substring(0, 14) + "#" + text.substring(15));
        }

        /** Delivers it to the subscribers of every other topic. */
        public void misroute(int n) {
            feeds.values().stream()
                    .filter(other -> other != this)
                    .forEach(other -> other.deliverText(published.get(n)));
        }

        public void deliverAfter(Duration delay, int n) {
            thread.onServer(true).schedule(() -> deliver(n), delay.toNanos(), TimeUnit.NANOSECONDS);
        }

        public void announceGap(int missed) {
            append("{\"notice\":\"gap\",\"reason\":\"expired\",\"missed\":" + missed + "}");
        }

        /** Answers the POST that brought the message with 503. */
        public void refuse() {
            refused = true;
        }

        /** Closes every connection, the one that brought the message too, before anything more is written. */
        public void cutEveryone() {
            connections.close();
        }

        /** Stops the whole server. */
        public void freeze(Duration time) {
            for (long end = System.nanoTime() + time.toNanos(); end - System.nanoTime() > 0; ) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }

        private void deliverText(String text) {
            append("{\"id\":\"e-" + (entries.size() + 1) + "\",\"data\":\"" + text + "\"}");
        }

        private void append(String json) {
            entries.add(json);
            appended.tryEmitNext(entries.size() - 1).orThrow();
        }

        private boolean publish(String text) {
            refused = false;
            if (text.startsWith(PROBE)) {
                deliverText(text);
            } else {
                published.add(text);
                script.handle(published.size() - 1, this);
            }
            return !refused;
        }

        private Flux<Integer> after(String cursor) {
            return appended.asFlux().skip(cursor == null ? entries.size() : Integer.parseInt(cursor.substring(2)));
        }

        /** A gap can only lead a reply, so a reply ends before the next one. */
        private String reply(int after) {
            boolean gap = after < entries.size() && isGap(entries.get(after));
            int first = gap ? after + 1 : after;
            List<String> messages = entries.stream()
                    .skip(first)
                    .takeWhile(entry -> !isGap(entry))
                    .toList();
            return "{\"messages\":" + messages + (gap ? ",\"gap\":" + entries.get(after) : "") + ",\"cursor\":\"e-"
                    + (first + messages.size()) + "\"}";
        }

        private static boolean isGap(String entry) {
            return entry.startsWith("{\"notice\"");
        }
    }

    public ScriptedServer(Script script) {
        this(script, () -> {});
    }

    /** Runs a task on its one thread before it answers each WebSocket's handshake. */
    public ScriptedServer(Script script, Runnable beforeUpgrade) {
        this.script = script;
        this.server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(thread)
                .doOnChannelInit((observer, channel, address) -> {
                    connections.add(channel);
                    peers.add(((InetSocketAddress) channel.remoteAddress()).getHostString());
                })
                .route(routes -> routes.post("/topics/{topic}/messages", this::post)
                        .get("/topics/{topic}/ws", (request, response) -> {
                            beforeUpgrade.run();
                            return webSocket(request, response);
                        })
                        .get("/topics/{topic}/sse", this::eventStream)
                        .get("/topics/{topic}/long-poll", (request, response) -> poll(request, response, true))
                        .get("/topics/{topic}/poll", (request, response) -> poll(request, response, false)))
                .bindNow();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.port());
    }

    /** How many are open. */
    public int connections() {
        return connections.size();
    }

    /** The addresses that have connected. */
    public Set<String> peers() {
        return peers;
    }

    private Feed feed(HttpServerRequest request) {
        return feeds.computeIfAbsent(request.param("topic"), name -> new Feed());
    }

    private Mono<Void> post(HttpServerRequest request, HttpServerResponse response) {
        return request.receive().aggregate().asString().flatMap(text -> {
            String key = request.requestHeaders().get("Idempotency-Key");
            boolean taken = idempotencyKeys.contains(key) || feed(request).publish(text);
            if (taken && key != null) {
                idempotencyKeys.add(key);
            }
            return response.status(taken ? 200 : 503).send();
        });
    }

    private Mono<Void> webSocket(HttpServerRequest request, HttpServerResponse response) {
        Feed feed = feed(request);
        List<String> cursor = new QueryStringDecoder(request.uri()).parameters().get("after");
        Flux<String> outgoing = request.uri().endsWith("receive=false")
                ? Flux.never()
                : feed.after(cursor == null ? null : cursor.get(0)).map(feed.entries::get);
        return response.sendWebsocket(
                (in, out) -> Mono.when(in.receive().asString().doOnNext(feed::publish), out.sendString(outgoing)));
    }

    private Mono<Void> eventStream(HttpServerRequest request, HttpServerResponse response) {
        Feed feed = feed(request);
        return response.sse()
                .sendString(feed.after(request.requestHeaders().get("Last-Event-ID"))
                        .map(n -> "id:e-" + (n + 1) + "\ndata:" + feed.entries.get(n) + "\n\n")
                        .startWith(":\n\n"))
                .then();
    }

    private Mono<Void> poll(HttpServerRequest request, HttpServerResponse response, boolean wait) {
        Feed feed = feed(request);
        List<String> cursor = new QueryStringDecoder(request.uri()).parameters().get("after");
        int after = cursor == null
                ? feed.entries.size()
                : Integer.parseInt(cursor.get(0).substring(2));
        Mono<Integer> ready =
                wait && cursor != null ? feed.appended.asFlux().skip(after).next() : Mono.just(after);
        return response.sendString(ready.map(unused -> feed.reply(after))).then();
    }

    @Override
    public void close() {
        server.disposeNow();
        thread.disposeLater(Duration.ZERO, Duration.ofSeconds(5)).block();
    }
}
