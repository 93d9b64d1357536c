package dev.pushbench.server.transport;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.AccessPolicy;
import dev.pushbench.server.request.Route;
import io.netty.channel.ChannelPipeline;
import java.util.List;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServer;

/** Gives the cursor engine's HTTP/1.1 connections their {@link PollShortcut}. */
@Component
final class PollShortcuts implements NettyServerCustomizer {
    /** These are carried out above the shortcut, so they must not be passed by. */
    private static final List<String> SETTINGS_OF_THE_LONG_WAY =
            List.of("server.netty.idle-timeout", "server.netty.max-keep-alive-requests", "spring.webflux.base-path");

    private final boolean enabled;
    private final AccessPolicy access;
    private final Meters meters;
    private final PollRoutes polls;

    PollShortcuts(Settings settings, Environment environment, AccessPolicy access, Meters meters, PollRoutes polls) {
        this.enabled = settings.engine() == Settings.EngineName.CURSOR
                && settings.pollShortcut()
                && !environment.getProperty("server.compression.enabled", Boolean.class, false)
                && SETTINGS_OF_THE_LONG_WAY.stream().noneMatch(environment::containsProperty);
        this.access = access;
        this.meters = meters;
        this.polls = polls;
    }

    @Override
    public HttpServer apply(HttpServer server) {
        return enabled ? server.doOnChannelInit((observer, channel, address) -> install(channel.pipeline())) : server;
    }

    /** An access log, or an upgrade to HTTP/2, would stand between the two. */
    private void install(ChannelPipeline pipeline) {
        List<String> names = pipeline.names();
        int codec = names.indexOf(NettyPipeline.HttpCodec);
        if (codec >= 0 && names.indexOf(NettyPipeline.HttpTrafficHandler) == codec + 1) {
            pipeline.addAfter(NettyPipeline.HttpCodec, "pushbench.polls", new PollShortcut(this::serve));
        }
    }

    private Mono<Void> serve(PlainPoll poll) {
        poll.link().countAs(poll.route.counters(meters));
        access.checkOrigin(poll);
        access.checkToken(poll);
        return poll.route == Route.POLL ? polls.poll(poll) : polls.longPoll(poll);
    }
}
