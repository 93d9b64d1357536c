package dev.pushbench.server.servlet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.AccessPolicy;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.request.Publisher;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.servlet.connector.LinkedProtocol;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/**
 * Checks access to every path, serves the service's own routes, and leaves the rest to Spring MVC. As on the reactive
 * engines it is a filter, so that a poll does not first pay for being matched against Actuator's mappings.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ServletRouter extends HttpFilter {
    private static final long serialVersionUID = 1;

    private final AccessPolicy access;
    private final Meters meters;
    private final MessageRules rules;
    private final Publisher publisher;
    private final SocketRoutes sockets;
    private final EventStreams events;
    private final Polls polls;

    ServletRouter(
            AccessPolicy access,
            Meters meters,
            MessageRules rules,
            Publisher publisher,
            SocketRoutes sockets,
            EventStreams events,
            Polls polls) {
        this.access = access;
        this.meters = meters;
        this.rules = rules;
        this.publisher = publisher;
        this.sockets = sockets;
        this.events = events;
        this.polls = polls;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException {
        ServletCall call = new ServletCall(Uncompressed.of(request), response, LinkedProtocol.currentLink());
        try {
            try {
                serve(call, chain);
            } catch (RuntimeException error) {
                if (!response.isCommitted()) {
                    call.reply(Problem.of(error, call.path()));
                }
            }
        } catch (IOException gone) {
            // The client has left, or sent a body that Tomcat has refused; it closes the connection.
        }
    }

    private void serve(ServletCall call, FilterChain chain) throws IOException, ServletException {
        Route route = Route.of(call.path());
        call.link().countAs(route == null ? null : route.counters(meters));
        call.link().received(call.hasBody());
        access.checkOrigin(call);
        if (route == Route.SOCKJS || route == Route.STOMP_SOCKJS) {
            // sockjs-client sends every request to another origin with credentials.
            call.setResponseHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_CREDENTIALS, "true");
        }
        if (access.answerPreflight(call)) {
            call.response().setStatus(HttpServletResponse.SC_NO_CONTENT);
            return;
        }
        access.checkToken(call);
        if (route == null) {
            chain.doFilter(call.request(), call.response());
            return;
        }
        route.requireMethod(call);
        switch (route) {
            case PUBLISH -> publish(call);
            case WS -> sockets.webSocket(call);
            case SSE -> events.handle(call);
            case LONG_POLL -> polls.answer(call, Transport.LONG_POLL, call.pollTimeoutSeconds());
            case POLL -> polls.answer(call, Transport.POLL, 0);
            case ECHO -> echo(call);
            case ECHO_WS -> sockets.echo(call);
            case SOCKJS -> sockets.topicOverSockJs(call);
            case STOMP_SOCKJS -> sockets.stompOverSockJs(call);
            case STOMP -> {
                call.requireHandshake();
                chain.doFilter(call.request(), call.response());
            }
            case WEBRTC, WEBRTC_SESSION, WEBTRANSPORT -> throw Refusal.needsEngine("cursor");
        }
    }

    private void publish(ServletCall call) throws IOException {
        String topicName = call.topicName();
        String key = call.idempotencyKey();
        String id;
        try (Upload body = call.readBody(rules, rules.maxBytes())) {
            id = publisher.publishNow(topicName, body.take(), key);
        }
        call.reply(MediaType.APPLICATION_JSON_VALUE, Publisher.reply(id).getBytes(US_ASCII));
    }

    private void echo(ServletCall call) throws IOException {
        try (Lease unsent = call.link().budget().outbound().lease()) {
            byte[] bytes;
            try (Upload body = call.readBody(rules, rules.maxBytes())) {
                unsent.require(body.length());
                bytes = body.take();
            }
            call.reply(call.answerAsEcho(), bytes);
        }
    }
}
