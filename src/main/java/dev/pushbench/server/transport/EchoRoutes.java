package dev.pushbench.server.transport;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.request.MessageRules;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code POST /echo} and {@code GET /echo/ws}, for round-trip times. */
@Component
final class EchoRoutes {
    private final WebSocketUpgrade upgrade;
    private final MessageRules rules;

    EchoRoutes(WebSocketUpgrade upgrade, MessageRules rules) {
        this.upgrade = upgrade;
        this.rules = rules;
    }

    Mono<Void> post(Call call) {
        return call.readBody(rules).flatMap(body -> {
            Account outbound = call.link().budget().outbound();
            if (!outbound.hasRoomFor(body.length)) {
                throw outbound.refusal();
            }
            return call.reply(call.answerAsEcho(), Unpooled.wrappedBuffer(body));
        });
    }

    Mono<Void> webSocket(LinkedRequest call) {
        call.requireHandshake();
        return upgrade.open(call, new EchoPeer(call.link(), rules), null);
    }

    private static final class EchoPeer extends WebSocketPeer {
        EchoPeer(Link link, MessageRules rules) {
            super(link, rules);
        }

        @Override
        void onText(byte[] utf8) {
            reply(new TextWebSocketFrame(Unpooled.wrappedBuffer(utf8)));
        }

        @Override
        void onBinary(byte[] bytes) {
            reply(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(bytes)));
        }
    }
}
