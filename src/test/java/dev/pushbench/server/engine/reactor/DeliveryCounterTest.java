package dev.pushbench.server.engine.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.TransportMeters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.netty.NettyPipeline;

class DeliveryCounterTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final TransportMeters meters = new TransportMeters(
            new AtomicInteger(),
            registry.counter("delivered"),
            registry.counter("writes"),
            new ByteCounters(registry.counter("sent"), registry.counter("received")));

    @Test
    void countsWhatALowerHandlerFlushes() {
        ChannelHandler lowest = new ChannelDuplexHandler();
        ChannelHandler tls = new ChannelDuplexHandler();
        EmbeddedChannel channel = new EmbeddedChannel(lowest, tls);
        channel.pipeline().addLast(NettyPipeline.ReactiveBridge, new ChannelDuplexHandler());
        DeliveryCounter.install(channel.pipeline(), lowest, meters);

        channel.pipeline().write(new TextWebSocketFrame("{\"id\":1}"));
        channel.pipeline().context(tls).flush();
        assertThat(meters.delivered().count()).isEqualTo(1);

        channel.pipeline().write(new TextWebSocketFrame("{\"id\":2}"));
        channel.pipeline().write(new TextWebSocketFrame("{\"notice\":\"gap\"}"));
        channel.pipeline().writeAndFlush(new TextWebSocketFrame("{\"id\":3}"));
        assertThat(meters.delivered().count()).isEqualTo(3);
        assertThat(meters.writes().count()).isEqualTo(2);
        channel.finishAndReleaseAll();
    }
}
