package dev.pushbench.server.webtransport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.engine.cursor.CursorEngine;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.OrderedPublisher;
import dev.pushbench.server.request.Publisher;
import dev.pushbench.server.store.Store;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.quic.QuicStreamChannel;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** A session on a topic. It publishes what the client sends, and has one lasting stream for its notices. */
final class TopicSession extends Session {

    private final Admission.Seat seat;
    private final OrderedPublisher publisher;
    private final Disposable.Swap subscription = Disposables.swap();
    private @Nullable QuicStreamChannel notices;

    TopicSession(
            Client client,
            QuicStreamChannel request,
            MessageRules rules,
            Store store,
            Admission.Seat seat,
            boolean acks) {
        super(client, request, rules);
        this.seat = seat;
        this.publisher = new OrderedPublisher(
                store, seat.topic(), request.eventLoop(), acks ? this::acknowledge : id -> {}, this::refuseForNow);
    }

    @Override
    void opened() {
        notices = streams.open();
        notices.closeFuture().addListener(closed -> {
            if (link.connection().isActive()) {
                close(WebSocketCloseStatus.PROTOCOL_ERROR, "The stream of notices was cancelled", Disconnect.CLIENT);
            }
        });
    }

    void subscribe(CursorEngine engine, Start start, Delivery delivery) {
        if (hasEnded()) {
            return;
        }
        Subscription wanted = new Subscription(seat.topic(), start, link, seat.meters());
        Mono<Void> batches = switch (delivery) {
            case STREAM -> engine.streamLines(wanted, Integer.MAX_VALUE, this::sendOnStream);
            case STREAMS -> engine.streamLines(wanted, Datagrams.MOST_PER_FLUSH, this::sendAsStreams);
            case DATAGRAMS -> engine.streamLines(wanted, Datagrams.MOST_PER_FLUSH, this::sendAsDatagrams);
        };
        subscription.update(batches.subscribe(null, link::fail));
    }

    private void sendOnStream(Batch batch) {
        seat.meters().countWrite(batch.messages());
        sendLines(batch.bytes().retain().duplicate());
    }

    private void sendAsStreams(Batch batch) {
        seat.meters().countWrite(batch.messages());
        ByteBuf lines = sendNotices(batch);
        while (lines.isReadable() && !hasEnded()) {
            streams.send(readLine(lines).retain());
        }
    }

    private void sendAsDatagrams(Batch batch) {
        ByteBuf lines = sendNotices(batch);
        int fitting = 0;
        while (lines.isReadable() && !hasEnded()) {
            int size = lines.bytesBefore((byte) '\n');
            if (size <= datagrams.limit()) {
                datagrams.add(lines, lines.readerIndex(), size);
                fitting++;
            } else {
                sendNotice("{\"notice\":\"too-large\",\"id\":\"" + idOf(lines) + "\",\"size\":" + size + ",\"limit\":"
                        + datagrams.limit() + "}");
            }
            lines.skipBytes(size + 1);
        }
        seat.meters().countWrite(fitting);
        datagrams.flush();
    }

    /** Sends the notices with which a batch may begin, and returns a view of the messages that follow. */
    private ByteBuf sendNotices(Batch batch) {
        ByteBuf lines = batch.bytes().duplicate();
        while (lines.isReadable() && lines.getByte(lines.readerIndex() + "{\"".length()) == 'n') {
            sendLines(readLine(lines).retain());
        }
        return lines;
    }

    private static ByteBuf readLine(ByteBuf lines) {
        return lines.readSlice(lines.bytesBefore((byte) '\n') + 1);
    }

    private static String idOf(ByteBuf message) {
        int start = message.readerIndex() + Message.ID_OFFSET;
        return message.toString(start, message.indexOf(start, message.writerIndex(), (byte) '"') - start, US_ASCII);
    }

    private void acknowledge(String id) {
        String ack = Publisher.ack(id);
        if (hasRoomToAnswer(ack.length())) {
            sendNotice(ack);
        }
    }

    private void sendNotice(String json) {
        ByteBuf line = link.connection().alloc().directBuffer(json.length() + 1);
        line.writeCharSequence(json, US_ASCII);
        sendLines(line.writeByte('\n'));
    }

    private void sendLines(ByteBuf lines) {
        link.send(requireNonNull(notices), lines, false);
    }

    @Override
    ChannelHandler twoWayReader() {
        return new LineReader(this);
    }

    @Override
    void onDatagram(ByteBuf payload) {
        if (payload.readableBytes() > maxBytes()) {
            refuseTooLarge();
        } else {
            onMessage(ByteBufUtil.getBytes(payload));
        }
    }

    @Override
    public void onMessage(byte[] message) {
        if (MessageRules.isUtf8(message)) {
            publisher.publish(message);
        } else {
            refuseMalformed(MessageRules.NOT_UTF8);
        }
    }

    @Override
    public void ended() {
        subscription.dispose();
        super.ended();
        seat.release();
    }
}
