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

/** The store of a cluster. It keeps one line to Redis, and refuses at once whatever needs Redis while it has none. */
public final class RedisStore implements Store, AutoCloseable {
    private record Session(Line line, Probe probe, Outbox outbox) {}

    private static final Duration REDIAL = Duration.ofMillis(250);
    private static final Duration PROBE_PERIOD = Duration.ofMillis(500);
    private static final Logger log = LoggerFactory.getLogger(RedisStore.class);

    private final Settings settings;
    private final Topics topics;
    private final Dialer dialer;
    private final EventLoop loop;
    private final Mirrors mirrors;
    private final Renewals renewals;
    private final CompletableFuture<Boolean> firstAttempt = new CompletableFuture<>();
    private volatile @Nullable Session session;
    private volatile boolean closing;
    private @Nullable String lastTrouble;

    /** Returns when the first attempt to connect has ended, in whatever way. */
    public RedisStore(Settings settings, Topics topics, MeterRegistry meters) {
        this.settings = settings;
        this.topics = topics;
        this.dialer = new Dialer(
                requireNonNull(settings.redis().url()), settings.redis().timeout());
        this.loop = dialer.loop();
        this.mirrors = new Mirrors(meters.counter("pushbench.redis.messages.read"));
        this.renewals = new Renewals(topics, settings.topicExpiry());
        Gauge.builder("pushbench.redis.up", () -> isUp() ? 1 : 0).register(meters);
        loop.execute(this::dial);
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
                ? CompletableFuture.failedFuture(Trouble.AWAY.exception())
                : current.outbox().add(publish);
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
            return CompletableFuture.failedFuture(Trouble.AWAY.exception());
        }
        Mirror mirror = mirrors.follow(topic);
        return current.probe().roundTrip().thenCompose(arrived -> mirror.whenInStep());
    }

    @Override
    public void tidy() {
        loop.execute(() -> {
            mirrors.dropForgotten();
            Session current = session;
            if (current != null) {
                renewals.renewIfDue(current.line());
            }
        });
    }

    @Override
    public void close() {
        closing = true;
        dialer.close();
    }

    private void probe() {
        Session current = session;
        if (current != null) {
            current.probe().roundTrip();
        }
    }

    private void dial() {
        if (closing) {
            return;
        }
        Line.Listener events = new LineEvents();
        CompletableFuture.completedFuture(dialer)
                .thenCompose(Dialer::dial)
                .thenAcceptAsync(connection -> new Line(connection, dialer, settings, events).open(), loop)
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

    private final class LineEvents implements Line.Listener {
        @Override
        public void opened(Line line) {
            Probe probe = new Probe(line, mirrors::repairAll);
            probe.roundTrip().whenComplete((unused, failure) -> {
                if (failure != null) {
                    line.close(String.valueOf(failure.getMessage()));
                    return;
                }
                log.info("Connected to Redis at {}", dialer.address());
                lastTrouble = null;
                session = new Session(
                        line,
                        probe,
                        new Outbox(line, probe, loop, topics, settings.redis().timeout()));
                mirrors.lineOpened(line);
                firstAttempt.complete(true);
            });
        }

        @Override
        public void pushed(String topicName, byte[] payload) {
            mirrors.pushed(topicName, payload);
        }

        @Override
        public void closed(String reason) {
            session = null;
            mirrors.lineClosed();
            firstAttempt.complete(false);
            if (closing) {
                return;
            }
            if (!reason.equals(lastTrouble)) {
                log.warn("Refusing publishes until Redis at {} can be used: {}", dialer.address(), reason);
                lastTrouble = reason;
            }
            loop.schedule(RedisStore.this::dial, REDIAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
