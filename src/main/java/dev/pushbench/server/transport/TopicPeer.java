package dev.pushbench.server.transport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Publisher;
import dev.pushbench.server.store.Publish;
import dev.pushbench.server.store.Store;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Publishes what a topic's WebSocket sends, and answers in the order sent. The first refusal closes it. */
final class TopicPeer extends WebSocketPeer {
    private record Unanswered(CompletableFuture<String> id, int bytes) {}

    private static final int MOST_UNANSWERED = 1024;
    private static final int MOST_UNANSWERED_BYTES = 1024 * 1024;

    private final Channel channel;
    private final Store store;
    private final Admission.Seat seat;
    private final boolean ack;
    private final Deque<Unanswered> unanswered = new ArrayDeque<>(1);
    private long unansweredBytes;

    TopicPeer(Link link, MessageRules rules, Store store, Admission.Seat seat, boolean ack) {
        super(link, rules);
        this.channel = link.channel();
        this.store = store;
        this.seat = seat;
        this.ack = ack;
    }

    @Override
    void onText(byte[] utf8) {
        Unanswered last = unanswered.peekLast();
        CompletableFuture<String> id =
                store.publish(new Publish(seat.topic(), utf8, null, last == null ? null : last.id()));
        if (last == null && id.isDone()) {
            answer(id);
            return;
        }
        unanswered.add(new Unanswered(id, utf8.length));
        unansweredBytes += utf8.length;
        if (last == null) {
            awaitOldest();
        }
        if (isBehind()) {
            channel.config().setAutoRead(false);
        }
    }

    private void awaitOldest() {
        unanswered.getFirst().id().whenCompleteAsync((id, failure) -> answerInOrder(), channel.eventLoop());
    }

    private void answerInOrder() {
        while (!hasEnded() && !unanswered.isEmpty()) {
            if (!unanswered.getFirst().id().isDone()) {
                awaitOldest();
                break;
            }
            Unanswered oldest = unanswered.remove();
            unansweredBytes -= oldest.bytes();
            answer(oldest.id());
        }
        resumeReadingIfAble();
    }

    private void answer(CompletableFuture<String> result) {
        try {
            String id = result.join();
            if (ack) {
                reply(new TextWebSocketFrame(Publisher.ack(id)));
            }
        } catch (CompletionException refused) {
            String reason = requireNonNull(requireNonNull(refused.getCause()).getMessage());
            close(WebSocketCloseStatus.TRY_AGAIN_LATER, reason, Disconnect.ERROR);
        }
    }

    @Override
    boolean isBehind() {
        return unanswered.size() >= MOST_UNANSWERED || unansweredBytes >= MOST_UNANSWERED_BYTES;
    }

    @Override
    void onBinary(byte[] bytes) {
        close(WebSocketCloseStatus.INVALID_MESSAGE_TYPE, MessageRules.NOT_TEXT, Disconnect.BAD_INPUT);
    }

    @Override
    public void ended() {
        super.ended();
        seat.release();
    }
}
