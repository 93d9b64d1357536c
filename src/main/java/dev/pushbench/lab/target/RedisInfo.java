package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads a Redis server's own counters, over one connection, so that a reading costs it no handshake. */
final class RedisInfo implements AutoCloseable {
    static final String COMMANDS = "total_commands_processed";

    private static final Pattern COUNTER = Pattern.compile("(\\w+):(\\d+(?:\\.\\d+)?)");
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final RedisURI address;
    private final ClientResources threads;
    private final RedisClient client;
    private @Nullable StatefulRedisConnection<String, String> connection;
    private long ownCommands;
    private boolean closed;

    /** Without the trust, a certificate is checked against the JVM's authorities. */
    RedisInfo(String url, @Nullable TrustManagerFactory trust) {
        address = RedisAddress.parse(url);
        address.setTimeout(TIMEOUT);
        SslOptions.Builder tls = SslOptions.builder().jdkSslProvider().handshakeTimeout(TIMEOUT);
        // Its threads are daemons. Names are resolved by the system, as they are for the clients.
        threads = ClientResources.builder()
                .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                .build();
        client = RedisClient.create(threads, address);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .pingBeforeActivateConnection(false)
                .socketOptions(SocketOptions.builder().connectTimeout(TIMEOUT).build())
                .sslOptions((trust == null ? tls : tls.trustManager(trust)).build())
                .build());
    }

    /** Why its port takes no connection; empty if it does. */
    Optional<String> obstacle() {
        return Ports.obstacle(InetSocketAddress.createUnresolved(address.getHost(), address.getPort()));
    }

    /** The count of commands leaves out those of earlier readings. */
    synchronized Meters read() {
        if (closed) {
            return Meters.NONE;
        }
        try {
            if (connection == null || !connection.isOpen()) {
                Optional.ofNullable(connection).ifPresent(StatefulRedisConnection::close);
                connection = null;
                connection = client.connect();
            }
            Map<String, Double> counters = countersIn(connection.sync().info());
            counters.computeIfPresent(COMMANDS, (name, count) -> count - ownCommands);
            ownCommands++;
            return new Meters(counters);
        } catch (RedisException e) {
            throw failure(e);
        }
    }

    /** Only the first word of a refusal is kept, since the rest may quote the password. */
    private static LabException failure(RedisException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof RedisCommandExecutionException) {
                return new LabException(
                        "Redis answered " + String.valueOf(cause.getMessage()).replaceFirst("(?s) .*", ""));
            }
        }
        return new LabException("Redis cannot be read: " + LabException.describe(failure), failure);
    }

    static Map<String, Double> countersIn(String info) {
        Map<String, Double> counters = new HashMap<>();
        info.lines()
                .map(COUNTER::matcher)
                .filter(Matcher::matches)
                .forEach(counter -> counters.put(counter.group(1), Double.valueOf(counter.group(2))));
        return counters;
    }

    @Override
    public synchronized void close() {
        closed = true;
        client.shutdown();
        threads.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
