package dev.pushbench.server.transport;

import dev.pushbench.server.engine.CatchUp;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Wish;
import dev.pushbench.server.store.Store;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code GET /topics/{topic}/ws}. */
@Component
final class WebSocketRoute {
    private final WebSocketUpgrade upgrade;
    private final CatchUp catchUp;
    private final Admission admission;
    private final MessageRules rules;
    private final Store store;

    WebSocketRoute(WebSocketUpgrade upgrade, CatchUp catchUp, Admission admission, MessageRules rules, Store store) {
        this.upgrade = upgrade;
        this.catchUp = catchUp;
        this.admission = admission;
        this.rules = rules;
        this.store = store;
    }

    Mono<Void> handle(LinkedRequest call) {
        String topicName = call.topicName();
        Wish wish = Wish.of(call);
        call.requireHandshake();
        return wish.receives()
                ? catchUp.before(call.link(), topicName, wish.start(), true, () -> open(call, topicName, wish))
                : open(call, topicName, wish);
    }

    private Mono<Void> open(LinkedRequest call, String topicName, Wish wish) {
        Admission.Seat seat = admission.admit(topicName, Transport.WS);
        Subscription subscription = call.subscription(seat, wish.start());
        call.answerUncached();
        return upgrade.open(
                call,
                new TopicPeer(call.link(), rules, store, seat, wish.wantsAcks()),
                wish.receives() ? subscription : null);
    }
}
