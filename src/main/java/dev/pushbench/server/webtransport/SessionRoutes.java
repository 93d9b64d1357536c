package dev.pushbench.server.webtransport;

import dev.pushbench.server.engine.CatchUp;
import dev.pushbench.server.engine.cursor.CursorEngine;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.AccessPolicy;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Wish;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.wire.Batches;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code CONNECT /topics/{topic}/webtransport} and {@code CONNECT /echo/webtransport}. */
@Component
final class SessionRoutes {

    private static final String ECHO = "/echo/webtransport";
    private static final Pattern TOPIC = Pattern.compile("/topics/.*/webtransport");

    private final AccessPolicy access;
    private final Admission admission;
    private final CatchUp catchUp;
    private final MessageRules rules;
    private final Store store;

    /** Its own, so that sessions are cursors on the reactor engine too. */
    private final CursorEngine engine;

    SessionRoutes(
            AccessPolicy access,
            Admission admission,
            CatchUp catchUp,
            MessageRules rules,
            Store store,
            Meters meters,
            Batches batches) {
        this.access = access;
        this.admission = admission;
        this.catchUp = catchUp;
        this.rules = rules;
        this.store = store;
        this.engine = new CursorEngine(meters, batches);
    }

    /** Completes once the session is open. A refusal is thrown, or is the result's error. */
    Mono<Void> open(Client client, QuicStreamChannel stream, Connect request) {
        access.checkOrigin(request);
        access.checkToken(request);
        boolean echo = request.path().equals(ECHO);
        if (!echo && !TOPIC.matcher(request.path()).matches()) {
            throw new Refusal(
                    HttpStatus.NOT_FOUND,
                    "There is nothing at " + request.path() + " over HTTP/3, which serves only WebTransport");
        }
        if (!request.asksForWebTransport()) {
            throw Refusal.badRequest("This route takes only CONNECT with ':protocol: webtransport'");
        }
        if (echo) {
            return Mono.fromRunnable(() -> new EchoSession(client, stream, rules).accept(request));
        }
        String topicName = request.topicName();
        Wish wish = Wish.of(request);
        Delivery delivery = Delivery.of(request);
        if (delivery == Delivery.DATAGRAMS && client.largestDatagram() == 0) {
            throw Refusal.badRequest("delivery is datagrams, but the client's QUIC handshake offered none");
        }
        if (client.link.connection().peerAllowedStreams(QuicStreamType.UNIDIRECTIONAL) < 1) {
            throw Refusal.badRequest("The client's QUIC handshake leaves the service no one-way stream for notices");
        }
        Supplier<Mono<Void>> open = () -> Mono.fromRunnable(() -> {
            Admission.Seat seat = admission.admit(topicName, Transport.WEBTRANSPORT);
            Wish pinned = wish.pinnedTo(seat);
            TopicSession session = new TopicSession(client, stream, rules, store, seat, pinned.wantsAcks());
            session.accept(request);
            if (pinned.receives()) {
                session.subscribe(engine, pinned.start(), delivery);
            }
        });
        return wish.receives() ? catchUp.before(client.link, topicName, wish.start(), true, open) : open.get();
    }
}
