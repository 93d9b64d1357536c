package dev.pushbench.server.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.store.Publish;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.EventLoop;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store of a cluster. It keeps one connection to Redis, and refuses at once whatever needs Redis while it has none. */
public final class RedisStore implements Store, AutoCloseable {
    private record Session(RedisConnection connection, Probe probe, PublishQueue publishes) {}

    private static final Duration REDIAL = Duration.ofMillis(250);
    private static final Duration PROBE_PERIOD = Duration.ofMillis(500);
    private static final Logger log = LoggerFactory.getLogger(RedisStore.class);

    private final Settings settings;
    private final Topics topics;
    private final RedisConnector connector;
    private final EventLoop loop;
    private final TopicReplicas replicas;
    private final ExpiryRenewer renewer;
    private final CompletableFuture<Boolean> firstAttempt = new CompletableFuture<>();
    private volatile @Nullable Session session;
    private volatile boolean closing;
    private @Nullable String lastTrouble;

    /** Returns when the first attempt to connect has ended, in whatever way. */
    public RedisStore(Settings settings, Topics topics, MeterRegistry meters) {
        this.settings = settings;
        this.topics = topics;
        this.connector = new RedisConnector(
                requireNonNull(settings.redis().url()), settings.redis().timeout());
        this.loop = connector.loop();
        this.replicas = new TopicReplicas(meters.counter("pushbench.redis.messages.read"));
        this.renewer = new ExpiryRenewer(topics, settings.topicExpiry());
        Gauge.builder("pushbench.redis.up", () -> isUp() ? 1 : 0).register(meters);
        loop.execute(this::connect);
        loop.scheduleWithFixedDelay(this::probe, 0, PROBE_PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        firstAttempt.join();
    }

    public boolean isUp() {
        return session != null;
    }

    @Override
    public CompletableFuture<String> publish(Publish publish) {
        try {
            topics.requireRoom();
        } catch (CapacityException full) {
            return CompletableFuture.failedFuture(full);
        }
        Session current = session;
        return current == null
                ? CompletableFuture.failedFuture(RedisFailure.AWAY.exception())
                : current.publishes().add(publish);
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public CompletableFuture<?> catchUp(Topic topic) {
        return CompletableFuture.completedFuture(topic).thenComposeAsync(this::catchUpOnLoop, loop);
    }

    private CompletableFuture<Boolean> catchUpOnLoop(Topic topic) {
        Session current = session;
        if (current == null) {
            return CompletableFuture.failedFuture(RedisFailure.AWAY.exception());
        }
        TopicReplica replica = replicas.follow(topic);
        return current.probe().roundTrip().thenCompose(arrived -> replica.whenInStep());
    }

    @Override
    public void tidy() {
        loop.execute(() -> {
            replicas.dropForgotten();
            Session current = session;
            if (current != null) {
                renewer.renewIfDue(current.connection());
            }
        });
    }

    @Override
    public void close() {
        closing = true;
        connector.close();
    }

    private void probe() {
        Session current = session;
        if (current != null) {
            current.probe().roundTrip();
        }
    }

    private void connect() {
        if (closing) {
            return;
        }
        RedisConnection.Listener events = new ConnectionEvents();
        CompletableFuture.completedFuture(connector)
                .thenCompose(RedisConnector::connect)
                .thenAcceptAsync(opened -> new RedisConnection(opened, connector, settings, events).open(), loop)
                .whenCompleteAsync(
                        (unused, failure) -> {
                            if (failure != null) {
                                events.closed(reasonOf(failure));
                            }
                        },
                        loop);
    }

    /** The resolver's own words differ with every query, and would be logged each time. */
    private static String reasonOf(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof UnknownHostException)) {
            cause = cause.getCause();
        }
        return cause instanceof UnknownHostException
                ? "its name could not be resolved"
                : requireNonNullElse(cause.getMessage(), cause.toString());
    }

    private final class ConnectionEvents implements RedisConnection.Listener {
        @Override
        public void opened(RedisConnection connection) {
            Probe probe = new Probe(connection, replicas::repairAll);
            probe.roundTrip().whenComplete((unused, failure) -> {
                if (failure != null) {
                    connection.close(String.valueOf(failure.getMessage()));
                    return;
                }
                log.info("Connected to Redis at {}", connector.address());
                lastTrouble = null;
                session = new Session(
                        connection,
                        probe,
                        new PublishQueue(
                                connection,
                                probe,
                                loop,
                                topics,
                                settings.redis().timeout()));
                replicas.connectionOpened(connection);
                firstAttempt.complete(true);
            });
        }

        @Override
        public void pushed(String topicName, byte[] payload) {
            replicas.pushed(topicName, payload);
        }

        @Override
        public void closed(String reason) {
            session = null;
            replicas.connectionClosed();
            firstAttempt.complete(false);
            if (closing) {
                return;
            }
            if (!reason.equals(lastTrouble)) {
                log.warn("Refusing publishes until Redis at {} can be used: {}", connector.address(), reason);
                lastTrouble = reason;
            }
            loop.schedule(RedisStore.this::connect, REDIAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
