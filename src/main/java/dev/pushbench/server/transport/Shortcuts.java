package dev.pushbench.server.transport;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.connection.Connections;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.RequestGate;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.AccessPolicy;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.topic.Start;
import io.netty.channel.ChannelPipeline;
import java.util.List;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServer;

/** Gives the cursor engine's HTTP/1.1 connections their {@link Shortcut}. */
@Component
@Order(Connections.ORDER + 1)
final class Shortcuts implements NettyServerCustomizer {
    /** These are carried out above the shortcut, so they must not be passed by. */
    private static final List<String> SETTINGS_OF_THE_LONG_WAY =
            List.of("server.netty.idle-timeout", "server.netty.max-keep-alive-requests", "spring.webflux.base-path");

    private final boolean takesPolls;
    private final boolean takesStreams;
    private final AccessPolicy access;
    private final Meters meters;
    private final PollRoutes polls;
    private final WebSocketRoute webSocket;
    private final SseRoute sse;
    private final EchoRoutes echo;

    Shortcuts(
            Settings settings,
            Environment environment,
            AccessPolicy access,
            Meters meters,
            PollRoutes polls,
            WebSocketRoute webSocket,
            SseRoute sse,
            EchoRoutes echo) {
        boolean possible = settings.engine() == Settings.EngineName.CURSOR
                && !environment.getProperty("server.compression.enabled", Boolean.class, false)
                && !environment.getProperty("server.http2.enabled", Boolean.class, false)
                && SETTINGS_OF_THE_LONG_WAY.stream().noneMatch(environment::containsProperty);
        this.takesPolls = possible && settings.pollShortcut();
        this.takesStreams = possible && settings.streamShortcut();
        this.access = access;
        this.meters = meters;
        this.polls = polls;
        this.webSocket = webSocket;
        this.sse = sse;
        this.echo = echo;
    }

    @Override
    public HttpServer apply(HttpServer server) {
        return takesPolls || takesStreams
                ? server.doOnChannelInit((observer, channel, address) -> install(channel.pipeline()))
                : server;
    }

    /** An access log would stand between the two. */
    private void install(ChannelPipeline pipeline) {
        List<String> names = pipeline.names();
        int codec = names.indexOf(NettyPipeline.HttpCodec);
        if (codec >= 0 && names.indexOf(RequestGate.NAME) == codec + 1) {
            pipeline.addAfter(RequestGate.NAME, Shortcut.NAME, new Shortcut(this, Link.of(pipeline.channel())));
            if (takesPolls) {
                pipeline.addBefore(
                        NettyPipeline.HttpCodec,
                        PollMatcher.NAME,
                        new PollMatcher(
                                this, pipeline.get(RequestGate.class), pipeline.context(NettyPipeline.HttpCodec)));
            }
        }
    }

    boolean takesAll() {
        return takesPolls && takesStreams;
    }

    boolean takes(Route route) {
        return switch (route) {
            case POLL, LONG_POLL -> takesPolls;
            case WS, SSE, ECHO_WS -> takesStreams;
            default -> false;
        };
    }

    void serve(RepeatedPoll poll, Start start) {
        poll.link().countAs(poll.route.counters(meters));
        Mono.defer(() -> polls.answer(poll.from(start))).subscribe(null, poll::refuse);
    }

    Mono<Void> serve(PlainRequest call) {
        call.link().countAs(call.route.counters(meters));
        access.checkOrigin(call);
        access.checkToken(call);
        return switch (call.route) {
            case LONG_POLL, POLL -> polls.answer(Poll.of(call.route, call));
            case WS -> webSocket.handle(call);
            case SSE -> sse.handle(call);
            default -> echo.webSocket(call);
        };
    }
}
