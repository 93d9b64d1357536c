package dev.pushbench.server.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.topic.CapacityException;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.pubsub.api.async.RedisPubSubAsyncCommands;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one Redis process, for commands and pushed messages alike. A reply therefore comes after every
 * message published before its command ran. A connection that fails is never used again. Confined to the connector's loop.
 */
final class RedisConnection {
    interface Listener {
        void opened(RedisConnection connection);

        void pushed(String topicName, byte[] payload);

        /** Comes once, opened or not, and before the failure of any command. */
        void closed(String reason);
    }

    private static final Pattern RUN_ID = Pattern.compile("run_id:(\\w+)");
    private static final byte[][] NO_KEYS = {};
    private static final int CHECKS_PER_TIMEOUT = 6;

    /** No topic has this name. */
    private static final String RIGHTS_CHECK = ".rights";

    private final StatefulRedisPubSubConnection<byte[], byte[]> connection;
    private final RedisPubSubAsyncCommands<byte[], byte[]> commands;
    private final Listener listener;
    private final Settings settings;
    private final String channelPrefix;
    private final String digest;
    private final IdentityHashMap<CompletableFuture<?>, Boolean> unanswered = new IdentityHashMap<>();
    private final ScheduledFuture<?> watchdog;
    private List<byte[]> preamble = List.of();
    private int silentChecks;
    private boolean closed;

    RedisConnection(
            StatefulRedisPubSubConnection<byte[], byte[]> connection,
            RedisConnector connector,
            Settings settings,
            Listener listener) {
        this.connection = connection;
        this.commands = connection.async();
        this.listener = listener;
        this.settings = settings;
        // Unlike keys, channels are common to all of a Redis's databases.
        this.channelPrefix = "pushbench:" + connector.database() + ":";
        this.digest = commands.digest(Script.SOURCE);
        long period = settings.redis().timeout().toNanos() / CHECKS_PER_TIMEOUT;
        this.watchdog = connector.loop().scheduleWithFixedDelay(this::check, period, period, TimeUnit.NANOSECONDS);
    }

    void open() {
        connection.addListener(new RedisPubSubAdapter<byte[], byte[]>() {
            @Override
            public void message(byte[] channel, byte[] payload) {
                if (!closed) {
                    listener.pushed(Script.text(channel).substring(channelPrefix.length()), payload);
                }
            }
        });
        connection.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                close("the connection was closed");
            }
        });
        track(commands.info()).thenAccept(info -> {
            Matcher runId = RUN_ID.matcher(info);
            if (!runId.find() || !info.contains("role:master") || info.contains("cluster_enabled:1")) {
                close("it is a replica or part of a Redis Cluster, and a single primary is needed");
                return;
            }
            preamble = Script.preamble(settings, runId.group(1), channelPrefix);
            // A user without rights to channels could read and write keys, and yet serve nobody.
            track(commands.publish(channel(RIGHTS_CHECK), new byte[0]))
                    .thenCompose(published -> track(commands.subscribe(channel(RIGHTS_CHECK))))
                    .thenCompose(subscribed -> track(commands.unsubscribe(channel(RIGHTS_CHECK))))
                    .whenComplete((unused, failure) -> {
                        if (failure == null) {
                            listener.opened(this);
                        } else {
                            close(String.valueOf(failure.getMessage()));
                        }
                    });
        });
    }

    /** Fails with a {@link CapacityException}. Unless Redis is merely out of memory, the connection is then closed. */
    CompletableFuture<List<Object>> run(Script script) {
        if (closed) {
            return CompletableFuture.failedFuture(RedisFailure.AWAY.exception());
        }
        byte[][] arguments = script.argumentsAfter(preamble);
        CompletableFuture<List<Object>> result = expect();
        commands.<List<Object>>evalsha(digest, ScriptOutputType.MULTI, NO_KEYS, arguments)
                .whenComplete((reply, failure) -> {
                    if (failure instanceof RedisNoScriptException && !closed) {
                        commands.<List<Object>>eval(Script.SOURCE, ScriptOutputType.MULTI, NO_KEYS, arguments)
                                .whenComplete((again, failedAgain) -> settle(result, again, failedAgain));
                    } else {
                        settle(result, reply, failure);
                    }
                });
        return result;
    }

    void subscribe(String topicName) {
        track(commands.subscribe(channel(topicName)));
    }

    void unsubscribe(String topicName) {
        track(commands.unsubscribe(channel(topicName)));
    }

    private byte[] channel(String topicName) {
        return (channelPrefix + topicName).getBytes(US_ASCII);
    }

    boolean isClosed() {
        return closed;
    }

    void close(String reason) {
        if (!closed) {
            closed = true;
            watchdog.cancel(false);
            listener.closed(reason);
            List.copyOf(unanswered.keySet())
                    .forEach(result -> result.completeExceptionally(RedisFailure.AWAY.exception()));
            if (!(connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed())) {
                connection.closeAsync();
            }
        }
    }

    private <T> CompletableFuture<T> track(RedisFuture<T> command) {
        CompletableFuture<T> result = expect();
        command.whenComplete((reply, failure) -> settle(result, reply, failure));
        return result;
    }

    private <T> CompletableFuture<T> expect() {
        CompletableFuture<T> result = new CompletableFuture<>();
        unanswered.put(result, true);
        return result;
    }

    private <T> void settle(CompletableFuture<T> result, T reply, @Nullable Throwable failure) {
        if (closed) {
            return;
        }
        if (failure != null && !String.valueOf(failure.getMessage()).contains("OOM command not allowed")) {
            String cause = String.valueOf(failure.getMessage());
            close(cause.contains("NOPERM") ? cause + "; the user needs the keys and the channels pushbench:*" : cause);
            return;
        }
        silentChecks = 0;
        unanswered.remove(result);
        if (failure == null) {
            result.complete(reply);
        } else {
            result.completeExceptionally(RedisFailure.FULL.exception());
        }
    }

    /** Counts checks and not time, so that a pause of this process is not blamed on Redis. */
    private void check() {
        if (!unanswered.isEmpty() && ++silentChecks > CHECKS_PER_TIMEOUT) {
            close("it gave no answer within pushbench.redis.timeout");
        }
    }
}
