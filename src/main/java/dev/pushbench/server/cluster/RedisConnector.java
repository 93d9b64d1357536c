package dev.pushbench.server.cluster;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.Transports;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.resolver.dns.DnsAddressResolverGroup;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;

/** Lettuce, set up to run on one event loop and never to send a command twice. */
final class RedisConnector implements AutoCloseable {
    private final RedisURI uri;
    private final EventLoopGroupProvider loops = new DefaultEventLoopGroupProvider(1);
    private final EventLoop loop;
    private final ClientResources resources;
    private final RedisClient client;

    RedisConnector(String url, Duration timeout) {
        uri = parse(url);
        uri.setTimeout(timeout);
        loop = loops.allocate(Transports.eventLoopGroupClass()).next();
        resources = ClientResources.builder()
                .eventLoopGroupProvider(loops)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                // A Redis that comes back may have another address, so no answer is kept for long.
                .addressResolverGroup(new DnsAddressResolverGroup(new DnsNameResolverBuilder()
                        .datagramChannelType(Transports.datagramChannelClass())
                        .queryTimeoutMillis(timeout.toMillis())
                        .ttl(0, 1)))
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        // Commands that were given up on must not reach Redis when the network heals.
                        channel.config().setOption(ChannelOption.SO_LINGER, 0);
                        channel.pipeline().addFirst(new FlushConsolidationHandler(256, true));
                    }
                })
                .build();
        client = RedisClient.create(resources);
        client.setOptions(ClientOptions.builder()
                .protocolVersion(ProtocolVersion.RESP3)
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .maintNotificationsConfig(MaintNotificationsConfig.disabled())
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder().connectTimeout(timeout).build())
                .build());
    }

    /** The error leaves out the URL, which may hold a password. */
    private static RedisURI parse(String url) {
        try {
            if (url.matches("rediss?://.+")) {
                return RedisURI.create(url);
            }
            throw badUrl();
        } catch (IllegalArgumentException | IllegalStateException malformed) {
            throw badUrl();
        }
    }

    private static RuntimeException badUrl() {
        return new InvalidConfigurationPropertyValueException(
                "pushbench.redis.url",
                "(not shown)",
                "it must be redis://[[user]:password@]host[:port][/database], or rediss:// for TLS");
    }

    /** Replies and pushed messages all arrive here, in the order that Redis sent them. */
    EventLoop loop() {
        return loop;
    }

    int database() {
        return uri.getDatabase();
    }

    String address() {
        return uri.getHost() + ":" + uri.getPort();
    }

    CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connect() {
        return client.connectPubSubAsync(ByteArrayCodec.INSTANCE, uri).toCompletableFuture();
    }

    @Override
    public void close() {
        client.shutdownAsync(0, 1, TimeUnit.SECONDS)
                .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                .join();
        resources.shutdown(0, 1, TimeUnit.SECONDS);
        loops.shutdown(0, 1, TimeUnit.SECONDS);
    }
}
