package dev.pushbench.server.servlet;

import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.request.Wish;
import dev.pushbench.server.servlet.socket.EchoSocket;
import dev.pushbench.server.servlet.socket.Handshakes;
import dev.pushbench.server.servlet.socket.SockJs;
import dev.pushbench.server.servlet.socket.TopicSockets;
import dev.pushbench.server.servlet.stomp.PartialFrames;
import dev.pushbench.server.servlet.stomp.StompSessions;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.WebSocketHandler;

/** The routes that spring-websocket serves, but for {@code /stomp}, which is the dispatcher's. */
@Component
final class SocketRoutes {
    private final Admission admission;
    private final MessageRules rules;
    private final Handshakes handshakes;
    private final TopicSockets topicSockets;
    private final SockJs sockJs;
    private final WebSocketHandler stomp;

    SocketRoutes(
            Admission admission,
            MessageRules rules,
            Handshakes handshakes,
            TopicSockets topicSockets,
            SockJs sockJs,
            PartialFrames partialFrames,
            @Qualifier("subProtocolWebSocketHandler") WebSocketHandler stomp) {
        this.admission = admission;
        this.rules = rules;
        this.handshakes = handshakes;
        this.topicSockets = topicSockets;
        this.sockJs = sockJs;
        this.stomp = new StompSessions(partialFrames.decorate(stomp));
    }

    void webSocket(ServletCall call) {
        String topicName = call.topicName();
        Wish wish = Wish.of(call);
        call.requireHandshake();
        Admission.Seat seat = admission.admit(topicName, Transport.WS);
        try {
            call.answerUncached();
            WebSocketHandler handler = topicSockets.handler(wish.pinnedTo(seat), () -> seat);
            handshakes.upgrade(call.springRequest(), call.springResponse(), handler);
            call.link().occupy(new Upgrading(seat));
        } catch (RuntimeException failed) {
            seat.release();
            throw failed;
        }
    }

    /** Holds the connection until its session opens, which it never does if the client leaves first. */
    private record Upgrading(Admission.Seat seat) implements Occupant {
        @Override
        public void heartbeat() {}

        @Override
        public void farewell() {}

        @Override
        public void ended() {
            seat.release();
        }
    }

    void echo(ServletCall call) {
        call.requireHandshake();
        handshakes.upgrade(call.springRequest(), call.springResponse(), new EchoSocket());
    }

    void topicOverSockJs(ServletCall call) throws IOException {
        String topicName = Route.sockJsTopic(call.path());
        serve(call, topicSockets.handler(Wish.of(call), () -> admission.admit(topicName, Transport.SOCKJS)));
    }

    void stompOverSockJs(ServletCall call) throws IOException {
        serve(call, stomp);
    }

    private void serve(ServletCall call, WebSocketHandler handler) throws IOException {
        try (Upload body = call.readBody(rules, handshakes.sockJsFrameBytes())) {
            sockJs.serve(
                    call.springRequest(body.take()), call.springResponse(), Route.withinSockJs(call.path()), handler);
        }
    }
}
