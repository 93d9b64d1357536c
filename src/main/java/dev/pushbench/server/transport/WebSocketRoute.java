package dev.pushbench.server.transport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Start;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code GET /topics/{topic}/ws}. */
@Component
final class WebSocketRoute {
    private final WebSocketUpgrade upgrade;
    private final Admission admission;
    private final MessageRules rules;
    private final Engine engine;

    WebSocketRoute(WebSocketUpgrade upgrade, Admission admission, MessageRules rules, Engine engine) {
        this.upgrade = upgrade;
        this.admission = admission;
        this.rules = rules;
        this.engine = engine;
    }

    Mono<Void> handle(Call call) {
        String topicName = call.topicName();
        Start start = call.start();
        boolean receive = call.flag("receive", true);
        boolean ack = call.flag("ack", false);
        upgrade.check(call);
        Admission.Seat seat = admission.admit(topicName, Transport.WS);
        Subscription subscription = seat.subscription(start, call.link());
        call.response().getHeaders().set(HttpHeaders.CACHE_CONTROL, "no-store");
        return upgrade.open(
                call,
                new TopicPeer(call.link(), rules, seat, ack),
                session -> receive ? engine.streamFrames(subscription, session) : Mono.never());
    }

    private static final class TopicPeer extends WebSocketPeer {
        private final Admission.Seat seat;
        private final boolean ack;

        TopicPeer(Link link, MessageRules rules, Admission.Seat seat, boolean ack) {
            super(link, rules);
            this.seat = seat;
            this.ack = ack;
        }

        @Override
        void onText(byte[] utf8) {
            try {
                Message message = seat.topic().publish(utf8);
                if (ack) {
                    reply(new TextWebSocketFrame("{\"notice\":\"ack\",\"id\":\"" + message.id() + "\"}"));
                }
            } catch (CapacityException full) {
                close(WebSocketCloseStatus.TRY_AGAIN_LATER, requireNonNull(full.getMessage()), Disconnect.ERROR);
            }
        }

        @Override
        void onBinary(byte[] bytes) {
            close(WebSocketCloseStatus.INVALID_MESSAGE_TYPE, "A topic takes only text", Disconnect.BAD_INPUT);
        }

        @Override
        public void ended() {
            super.ended();
            seat.release();
        }
    }
}
