package dev.pushbench.server.config;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The {@code pushbench.*} settings. A wrong value or an unknown name stops the service at start-up.
 *
 * @param engine How messages reach subscribers.
 * @param eventLoops Threads that serve sockets. By default one for each processor, and two on the servlet engine.
 * @param pollShortcut Whether the cursor engine answers plain HTTP/1.1 polls below WebFlux.
 * @param maxMessageSize Largest message, in bytes of UTF-8 before escaping.
 * @param compression The most that WebSocket clients are granted of permessage-deflate.
 * @param maxTopics Most topics that may exist at once.
 * @param maxSubscribers Most open streams and parked polls, all transports together.
 * @param retention How much history is kept.
 * @param topicExpiry How long a topic with no subscriber, poll or publish is remembered.
 * @param idempotency How long a publish's Idempotency-Key is remembered.
 * @param redis Where nodes share their topics.
 * @param webrtc How data channels connect.
 * @param heartbeat Longest silence on a stream before a ping or a comment is sent.
 * @param stallTimeout How long a client may take none of its bytes, or leave a ping unanswered.
 * @param allowedOrigins Origins besides the service's own whose pages may use it, or * for all.
 * @param token Secret that every request but a health check must carry. By default there is none.
 * @param parentPid Process whose end shuts the service down. By default there is none.
 * @param metersPort Loopback port on which a thread of its own serves GET /metrics. By default there is none.
 * @param gcEndpoint Whether POST /actuator/gc collects garbage and reports the memory in use.
 * @param memoryBudget Most memory held for clients, in both directions. By default a quarter of the heap or of the
 *     limit on direct memory, whichever is less.
 * @param streamShortcut Whether the cursor engine opens plain HTTP/1.1 WebSockets and event streams below WebFlux.
 * @param warmUp Whether the cursor engine runs a few hundred connections of its own before it opens its port.
 * @param webtransport Whether and how WebTransport is served.
 */
@ConfigurationProperties(prefix = "pushbench", ignoreUnknownFields = false)
public record Settings(
        @DefaultValue("cursor") EngineName engine,
        @Nullable Integer eventLoops,
        @DefaultValue("true") boolean pollShortcut,
        @DefaultValue("2MB") DataSize maxMessageSize,
        @DefaultValue("off") Compression compression,
        @DefaultValue("100000") int maxTopics,
        @DefaultValue("200000") int maxSubscribers,
        @DefaultValue History retention,
        @DefaultValue("5m") Duration topicExpiry,
        @DefaultValue Idempotency idempotency,
        @DefaultValue Redis redis,
        @DefaultValue @NestedConfigurationProperty WebRtcSettings webrtc,
        @DefaultValue("15s") Duration heartbeat,
        @DefaultValue("30s") Duration stallTimeout,
        @DefaultValue List<String> allowedOrigins,
        @Nullable String token,
        @Nullable Long parentPid,
        @Nullable Integer metersPort,
        @DefaultValue("false") boolean gcEndpoint,
        @Nullable DataSize memoryBudget,
        @DefaultValue("true") boolean streamShortcut,
        @DefaultValue("true") boolean warmUp,
        @DefaultValue @NestedConfigurationProperty WebTransportSettings webtransport) {

    /** Escaping can make a message six times as long, and that must still fit one array. */
    private static final DataSize LARGEST_MESSAGE = DataSize.ofMegabytes(256);

    private static final DataSize SMALLEST_BUDGET = DataSize.ofMegabytes(1);

    private static final Pattern ORIGIN = Pattern.compile("\\*|[a-zA-Z][a-zA-Z0-9+.-]*://[^/?#@*\\s]+");
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}+");

    public enum EngineName {
        /** Subscribers are positions in a shared log, served in sweeps. */
        CURSOR,
        /** Textbook WebFlux, with an unbounded buffer for each subscriber. */
        REACTOR,
        /** Tomcat and spring-websocket, with STOMP and SockJS besides. */
        SERVLET
    }

    public enum Compression {
        /** No offer is taken. */
        OFF,
        /** Each message is compressed by itself, so that clients can be sent the same bytes. */
        MESSAGE,
        /** Messages may refer to earlier ones, which takes a compressor for each client that allows it. */
        STREAM
    }

    /**
     * Upper bounds on history.
     *
     * @param messages Most messages kept for one topic.
     * @param size Most memory used by one topic's messages.
     * @param age Longest time a message is kept.
     * @param totalSize Most memory used by the messages of all topics. By default a quarter of the heap.
     */
    public record History(
            @DefaultValue("100000") int messages,
            @DefaultValue("32MB") DataSize size,
            @DefaultValue("2m") Duration age,
            @Nullable DataSize totalSize) {
        public History {
            requirePositive("retention.messages", messages);
            requirePositive("retention.size", size.toBytes());
            requireSensible("retention.age", age);
            if (totalSize != null) {
                requirePositive("retention.total-size", totalSize.toBytes());
            }
        }
    }

    /**
     * Upper bounds on the memory of repeated publishes.
     *
     * @param keys Most keys remembered, for all topics together.
     * @param age Longest time a key is remembered.
     */
    public record Idempotency(
            @DefaultValue("100000") int keys,
            @DefaultValue("2m") Duration age) {
        public Idempotency {
            requirePositive("idempotency.keys", keys);
            requireSensible("idempotency.age", age);
        }
    }

    /**
     * The Redis that a cluster shares.
     *
     * @param url Address such as redis://host:6379. By default there is none, and topics live in this process.
     * @param timeout How long Redis may stay silent before it counts as away.
     */
    public record Redis(
            @Nullable String url, @DefaultValue("3s") Duration timeout) {
        public Redis {
            if (url != null && url.isEmpty()) {
                url = null;
            }
            requireSensible("redis.timeout", timeout);
        }
    }

    @ConstructorBinding
    public Settings {
        require(
                redis.url() == null || engine == EngineName.CURSOR,
                "engine",
                "be cursor when pushbench.redis.url is set, since no other engine can use Redis");
        require(
                compression == Compression.OFF || engine != EngineName.SERVLET,
                "compression",
                "be off on the servlet engine; choose another pushbench.engine");
        if (eventLoops != null) {
            require(eventLoops >= 1 && eventLoops <= 1024, "event-loops", "be from 1 to 1024, not " + eventLoops);
        }
        requirePositive("max-message-size", maxMessageSize.toBytes());
        require(maxMessageSize.compareTo(LARGEST_MESSAGE) <= 0, "max-message-size", "be at most 256MB");
        requirePositive("max-topics", maxTopics);
        requirePositive("max-subscribers", maxSubscribers);
        requireSensible("topic-expiry", topicExpiry);
        requireSensible("heartbeat", heartbeat);
        requireSensible("stall-timeout", stallTimeout);
        for (String origin : allowedOrigins) {
            require(
                    ORIGIN.matcher(origin).matches(),
                    "allowed-origins",
                    "list origins such as https://example.com:8443, with no path, not '" + origin + "'");
        }
        if (token != null && token.isEmpty()) {
            token = null;
        }
        require(token == null || TOKEN.matcher(token).matches(), "token", "be printable ASCII without spaces");
        if (metersPort != null) {
            require(metersPort >= 1 && metersPort <= 65_535, "meters-port", "be from 1 to 65535, not " + metersPort);
            require(token == null, "meters-port", "be left out when pushbench.token is set, since it asks for none");
        }
        if (parentPid != null) {
            requirePositive("parent-pid", parentPid);
        }
        if (memoryBudget != null) {
            require(memoryBudget.compareTo(SMALLEST_BUDGET) >= 0, "memory-budget", "be at least 1MB");
        }
    }

    /** With the default memory budget, the stream shortcut and the warm-up on, and WebTransport off. */
    public Settings(
            EngineName engine,
            @Nullable Integer eventLoops,
            boolean pollShortcut,
            DataSize maxMessageSize,
            Compression compression,
            int maxTopics,
            int maxSubscribers,
            History retention,
            Duration topicExpiry,
            Idempotency idempotency,
            Redis redis,
            WebRtcSettings webrtc,
            Duration heartbeat,
            Duration stallTimeout,
            List<String> allowedOrigins,
            @Nullable String token,
            @Nullable Long parentPid,
            @Nullable Integer metersPort,
            boolean gcEndpoint) {
        this(
                engine,
                eventLoops,
                pollShortcut,
                maxMessageSize,
                compression,
                maxTopics,
                maxSubscribers,
                retention,
                topicExpiry,
                idempotency,
                redis,
                webrtc,
                heartbeat,
                stallTimeout,
                allowedOrigins,
                token,
                parentPid,
                metersPort,
                gcEndpoint,
                null,
                true,
                true,
                new WebTransportSettings(false, null, WebTransportSettings.CongestionControl.CUBIC));
    }

    public int maxMessageBytes() {
        return (int) maxMessageSize.toBytes();
    }

    static void requirePositive(String name, long value) {
        require(value > 0, name, "be at least 1, not " + value);
    }

    static void requireSensible(String name, Duration value) {
        require(
                value.compareTo(Duration.ofMillis(1)) >= 0 && value.compareTo(Duration.ofDays(3650)) <= 0,
                name,
                "be from 1ms to 3650d");
    }

    static void require(boolean holds, String name, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("pushbench." + name + " must " + rule);
        }
    }
}
