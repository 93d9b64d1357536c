package dev.pushbench.server.servlet.stomp;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.servlet.delivery.Senders;
import dev.pushbench.server.servlet.socket.Handshakes;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.messaging.simp.config.ChannelRegistration;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketTransportRegistration;

/** The simple broker, set up to keep messages in order and to drop a client rather than its messages. */
@Configuration(proxyBeanMethods = false)
@EnableWebSocketMessageBroker
class StompConfiguration implements WebSocketMessageBrokerConfigurer {
    private final Settings settings;
    private final Handshakes handshakes;
    private final Senders senders;
    private final StompFrames frames;
    private final Relay relay;
    private final PartialFrames partialFrames;
    private final TaskScheduler scheduler;

    StompConfiguration(
            Settings settings,
            Handshakes handshakes,
            Senders senders,
            StompFrames frames,
            Relay relay,
            PartialFrames partialFrames,
            @Lazy @Qualifier("messageBrokerTaskScheduler") TaskScheduler scheduler) {
        this.settings = settings;
        this.handshakes = handshakes;
        this.senders = senders;
        this.frames = frames;
        this.relay = relay;
        this.partialFrames = partialFrames;
        this.scheduler = scheduler;
    }

    @Override
    public void registerStompEndpoints(StompEndpointRegistry endpoints) {
        endpoints
                .addEndpoint(Route.STOMP_PATH)
                .setHandshakeHandler(handshakes.upTo(handshakes.stompFrameBytes()))
                // AccessPolicy has judged the origin already.
                .setAllowedOriginPatterns("*");
    }

    @Override
    public void configureMessageBroker(MessageBrokerRegistry broker) {
        long heartbeat = settings.heartbeat().toMillis();
        broker.enableSimpleBroker(Relay.PREFIX)
                // The broker looks at the shorter of the two. Were they equal, a beat could come after twice the
                // time, which is when stompjs gives up.
                .setHeartbeatValue(new long[] {heartbeat, Math.max(1, heartbeat / 2)})
                .setTaskScheduler(scheduler);
        broker.setPreservePublishOrder(true);
        // Past this many destinations, each message would be matched against every subscription.
        broker.setCacheLimit(settings.maxTopics());
    }

    /** Frames are handled by the thread that read them, which keeps their order and holds back a fast sender. */
    @Override
    public void configureClientInboundChannel(ChannelRegistration inbound) {
        inbound.interceptors(frames).executor(new SyncTaskExecutor());
    }

    @Override
    public void configureClientOutboundChannel(ChannelRegistration outbound) {
        outbound.interceptors(relay).executor((TaskExecutor) senders::execute);
    }

    /** A client may fall as far behind as a topic's history would let it. */
    @Override
    public void configureWebSocketTransport(WebSocketTransportRegistration transport) {
        long waitingBytes = Math.max(settings.retention().size().toBytes(), handshakes.sockJsFrameBytes());
        transport
                .addDecoratorFactory(stomp -> new StompSessions(partialFrames.decorate(stomp)))
                .setMessageSizeLimit(handshakes.stompFrameBytes())
                .setSendBufferSizeLimit(atMostInt(waitingBytes))
                .setSendTimeLimit(atMostInt(settings.stallTimeout().toMillis()));
    }

    private static int atMostInt(long value) {
        return (int) Math.min(value, Integer.MAX_VALUE);
    }
}
