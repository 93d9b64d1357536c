package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.quic.DefaultQuicStreamFrame;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Sends a session's messages in the way that its layout says, and holds only a few that QUIC cannot take yet. */
final class Outbound {
    private static final int MOST_HELD_BYTES = 64 << 10;

    private final QuicChannel quic;
    private final long session;
    private final Layout layout;
    private final Inbound inbound;
    private final Listener listener;

    /** What is not yet written: until the next flush, or until the server allows another stream. */
    private final Queue<Message> waiting = new ArrayDeque<>(2);

    private @Nullable QuicStreamChannel stream;
    private long heldBytes;
    private boolean flushing;

    interface Listener {
        void writable();

        void failed(String cause);
    }

    private record Message(ByteBuf frame, Wire.@Nullable Receipt receipt) {}

    Outbound(QuicChannel quic, long session, Layout layout, Inbound inbound, Listener listener) {
        this.quic = quic;
        this.session = session;
        this.layout = layout;
        this.inbound = inbound;
        this.listener = listener;
    }

    /** Why the frame cannot be sent, given the most that the server takes in a datagram. */
    Optional<String> objection(ByteBuf frame, int datagramBytes) {
        if (layout.sendOn() == Way.DATAGRAMS) {
            int limit = datagramBytes - 1; // The number of a connection's first session takes a byte.
            return frame.readableBytes() <= limit
                    ? Optional.empty()
                    : Optional.of(
                            limit < 0
                                    ? "the server takes no datagrams"
                                    : String.format(
                                            Locale.ROOT,
                                            "a datagram to this server holds %,d B, and a message has %,d B",
                                            limit,
                                            frame.readableBytes()));
        }
        return layout.writes() == Split.LINES && frame.bytesBefore((byte) '\n') >= 0
                ? Optional.of(
                        "a message has a line break, which would cut it in two; send it inside JSON, or set split: length")
                : Optional.empty();
    }

    boolean isWritable() {
        return heldBytes < MOST_HELD_BYTES;
    }

    void write(ByteBuf frame, Wire.@Nullable Receipt receipt) {
        heldBytes += frame.readableBytes();
        waiting.add(new Message(frame, receipt));
    }

    void flush() {
        if (flushing) {
            return;
        }
        flushing = true;
        try {
            while (!waiting.isEmpty() && sendNext()) {
                // Each turn takes what it has sent from the queue.
            }
        } finally {
            flushing = false;
        }
    }

    /** Returns whether it could. */
    private boolean sendNext() {
        return switch (layout.sendOn()) {
            case STREAM -> sendAllOnStream();
            case STREAMS -> sendOnNewStream();
            case DATAGRAMS -> sendDatagram();
        };
    }

    /** Netty sends each write at once, so messages share a packet only if they share a write. */
    private boolean sendAllOnStream() {
        QuicStreamChannel open = openStream();
        if (open == null) {
            return false;
        }
        List<Message> all = List.copyOf(waiting);
        waiting.clear();
        ByteBuf bytes = quic.alloc().directBuffer();
        long size = all.stream()
                .mapToLong(message -> append(bytes, message.frame, layout.writes()))
                .sum();
        track(open.writeAndFlush(bytes), all, size);
        return true;
    }

    /** The client's two-way stream; null while the server allows none. */
    @Nullable
    QuicStreamChannel openStream() {
        if (stream == null) {
            stream = create(QuicStreamType.BIDIRECTIONAL, StreamReader.ofClient(inbound));
            if (stream != null) {
                stream.writeAndFlush(start(Http3Session.TWO_WAY));
            }
        }
        return stream;
    }

    private boolean sendOnNewStream() {
        QuicStreamChannel own = create(QuicStreamType.UNIDIRECTIONAL, null);
        if (own == null) {
            return false;
        }
        Message message = waiting.remove();
        ByteBuf bytes = start(Http3Session.ONE_WAY);
        int size = append(bytes, message.frame, layout.writes());
        track(own.writeAndFlush(new DefaultQuicStreamFrame(bytes, true)), List.of(message), size);
        return true;
    }

    private boolean sendDatagram() {
        Message message = waiting.remove();
        ByteBuf bytes = VarInt.write(quic.alloc().directBuffer(), session / 4);
        int size = append(bytes, message.frame, Split.NONE);
        track(quic.writeAndFlush(bytes), List.of(message), size);
        return true;
    }

    private @Nullable QuicStreamChannel create(QuicStreamType type, @Nullable ChannelHandler reader) {
        if (quic.peerAllowedStreams(type) <= 0) {
            return null;
        }
        // On the connection's own loop it is done at once.
        Future<QuicStreamChannel> created = quic.createStream(type, reader);
        if (created.cause() != null) {
            listener.failed("cannot open a stream: " + LabException.describe(created.cause()));
        }
        return created.getNow();
    }

    private ByteBuf start(long type) {
        return VarInt.write(VarInt.write(quic.alloc().directBuffer(), type), session);
    }

    /** Releases the frame, and returns its size. */
    private static int append(ByteBuf bytes, ByteBuf frame, Split split) {
        int size = frame.readableBytes();
        if (split == Split.LENGTH) {
            bytes.writeInt(size);
        }
        bytes.writeBytes(frame);
        frame.release();
        if (split == Split.LINES) {
            bytes.writeByte('\n');
        }
        return size;
    }

    private void track(ChannelFuture writing, List<Message> messages, long size) {
        writing.addListener(written -> {
            if (!written.isSuccess()) {
                // Where the connection has ended, it gives the better cause first.
                quic.eventLoop()
                        .execute(() -> quic.eventLoop()
                                .execute(() -> listener.failed(
                                        "the server took no more: " + LabException.describe(written.cause()))));
                return;
            }
            boolean wasFull = !isWritable();
            heldBytes -= size;
            for (Message message : messages) {
                if (message.receipt != null) {
                    message.receipt.carried();
                }
            }
            if (wasFull && isWritable()) {
                listener.writable();
            }
        });
    }

    void discard() {
        waiting.forEach(message -> message.frame.release());
        waiting.clear();
    }
}
