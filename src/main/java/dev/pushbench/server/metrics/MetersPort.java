package dev.pushbench.server.metrics;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.config.Settings;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** Serves the meters on a thread of their own. Actuator shares the event loops, and falls silent when they are overloaded. */
@Component
@ConditionalOnProperty("pushbench.meters-port")
final class MetersPort implements AutoCloseable {
    private final LoopResources thread = LoopResources.create("meters", 1, true);
    private final DisposableServer server;

    MetersPort(Settings settings, PrometheusMeterRegistry registry) {
        server = HttpServer.create()
                .host("127.0.0.1")
                .port(requireNonNull(settings.metersPort()))
                .runOn(thread)
                .route(routes -> routes.get(
                        "/metrics",
                        (request, response) -> response.header(
                                        "Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                                .sendString(Mono.just(registry.scrape()))))
                .bindNow();
    }

    @Override
    public void close() {
        server.dispose();
        thread.dispose();
    }
}
