package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.AccessPolicy;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.webtransport.WebTransportServer;
import io.netty.buffer.Unpooled;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Checks access to every path, serves the service's own routes, and leaves the rest to WebFlux's dispatcher. It is a
 * filter so that a poll does not first pay for being matched against Actuator's mappings.
 */
@Component
final class Router implements WebFilter {
    private final AccessPolicy access;
    private final Meters meters;
    private final PublishRoute publish;
    private final WebSocketRoute webSocket;
    private final SseRoute sse;
    private final PollRoutes polls;
    private final WebRtcRoutes webRtc;
    private final WebTransportServer webTransport;
    private final EchoRoutes echo;

    Router(
            AccessPolicy access,
            Meters meters,
            PublishRoute publish,
            WebSocketRoute webSocket,
            SseRoute sse,
            PollRoutes polls,
            WebRtcRoutes webRtc,
            WebTransportServer webTransport,
            EchoRoutes echo) {
        this.access = access;
        this.meters = meters;
        this.publish = publish;
        this.webSocket = webSocket;
        this.sse = sse;
        this.polls = polls;
        this.webRtc = webRtc;
        this.webTransport = webTransport;
        this.echo = echo;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        Call call = Call.of(exchange);
        Route route = Route.of(call.path());
        call.link().countAs(route == null ? null : route.counters(meters));
        access.checkOrigin(call);
        if (access.answerPreflight(call)) {
            call.response().setStatusCode(HttpStatus.NO_CONTENT);
            return call.response().setComplete();
        }
        access.checkToken(call);
        if (route == null) {
            return chain.filter(exchange);
        }
        route.requireMethod(call);
        return switch (route) {
            case PUBLISH -> publish.handle(call);
            case WS -> webSocket.handle(call);
            case SSE -> sse.handle(call);
            case LONG_POLL, POLL -> polls.answer(Poll.of(route, call));
            case WEBRTC -> webRtc.offer(call);
            case WEBRTC_SESSION -> webRtc.end(call);
            case STOMP, STOMP_SOCKJS, SOCKJS -> throw Refusal.needsEngine("servlet");
            case WEBTRANSPORT -> describeWebTransport(call);
            case ECHO -> echo.post(call);
            case ECHO_WS -> echo.webSocket(call);
        };
    }

    private Mono<Void> describeWebTransport(Call call) {
        call.answerUncached();
        String json = webTransport.describe(call.request().getURI().getHost());
        return call.reply(MediaType.APPLICATION_JSON_VALUE, Unpooled.wrappedBuffer(json.getBytes(UTF_8)));
    }
}
