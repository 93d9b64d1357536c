package dev.pushbench.lab.client.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.wire.Wire;
import dev.pushbench.lab.targetfile.Addresses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.DefaultByteBufHolder;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClosedChannelException;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicDatagramExtensionEvent;
import io.netty.handler.codec.quic.QuicSslEngine;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamLimitChangedEvent;
import io.netty.handler.codec.quic.QuicStreamResetException;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One WebTransport session, on a QUIC connection of its own as in a browser. */
final class SessionWire implements Wire, ConnectStream.Listener, Outbound.Listener {
    /** How long an address may stay silent if the host has another. */
    private static final long ADDRESS_WAIT_MILLIS = 2000;

    /** Closing QUIC drops what is still under way, so a client that has just sent something leaves this much later. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Sessions sessions;
    private final EventLoop loop;
    private final ErrorText errors;
    private final URI origin;
    private final HttpRequest request;
    private final Wire.Listener listener;
    private final Inbound inbound;
    private final ConnectStream connectStream;
    private @Nullable Future<?> deadline;
    private @Nullable QuicConnection connection;
    private @Nullable QuicChannel quic;
    private @Nullable Outbound outbound;
    private int datagramBytes;
    private long packetsWhenLastAsked;
    private long lastWriteNanos = System.nanoTime() - LINGER_NANOS;
    private boolean over;

    SessionWire(Sessions sessions, URI origin, HttpRequest request, Wire.Listener listener) {
        this.sessions = sessions;
        this.loop = sessions.sockets.loop();
        this.errors = sessions.errors;
        this.origin = origin;
        this.request = request;
        this.listener = listener;
        this.inbound = new Inbound(sessions, transcribed(listener.inbound()), this::readingFailed);
        this.connectStream = new ConnectStream(errors, this);
    }

    private MessageListener transcribed(MessageListener messages) {
        Transcript transcript = sessions.transcript;
        return transcript == null
                ? messages
                : (bytes, from, to) -> {
                    transcript.received(
                            requireNonNull(quic),
                            new DefaultByteBufHolder(Unpooled.wrappedBuffer(bytes, from, to - from)));
                    messages.message(bytes, from, to);
                };
    }

    @Override
    public void dial() {
        CompletableFuture<Listing> asked = sessions.listing();
        long patience = sessions.sockets.patience().toSeconds();
        deadline = loop.schedule(() -> ended("no answer within " + patience + " s"), patience, TimeUnit.SECONDS);
        asked.thenAcceptAsync(listing -> connect(listing, addresses()), loop)
                .whenCompleteAsync(
                        (dialed, failure) -> {
                            if (failure != null) {
                                end(errors.describe(failure));
                            }
                        },
                        loop);
    }

    private List<InetAddress> addresses() {
        InetAddress source = sessions.sockets.source();
        List<InetAddress> all = Addresses.lookUp(Addresses.host(origin));
        List<InetAddress> fitting = all.stream()
                .filter(address -> source == null || source.getClass().isInstance(address))
                .toList();
        if (fitting.isEmpty()) {
            throw new LabException("the host " + Addresses.host(origin)
                    + (all.isEmpty() ? " is unknown" : " has no address of the same IP version as source-addresses"));
        }
        return fitting;
    }

    /** Tries the addresses in turn, until one answers at all. */
    private void connect(Listing listing, List<InetAddress> addresses) {
        if (over) {
            return;
        }
        List<InetAddress> others = addresses.subList(1, addresses.size());
        QuicSslEngine engine = sessions.trust.newEngine(Addresses.host(origin), listing.certificateHash());
        QuicConnection attempt = new QuicConnection(sessions.sockets, cause -> {
            if (!movesOn(listing, others)) {
                end(quic == null ? handshakeFailure(cause, engine) : errors.describe(cause));
            }
        });
        connection = attempt;
        if (!others.isEmpty()) {
            loop.schedule(
                    () -> attempt.equals(connection) && movesOn(listing, others),
                    ADDRESS_WAIT_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
        attempt.open(
                new InetSocketAddress(addresses.get(0), requireNonNullElse(listing.port(), Addresses.port(origin))),
                engine,
                new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new Http3Session(inbound, SessionWire.this::settled), new Events());
                    }
                });
    }

    private boolean movesOn(Listing listing, List<InetAddress> others) {
        if (over || others.isEmpty() || requireNonNull(connection).packets() > 0) {
            return false;
        }
        connection.close();
        connect(listing, others);
        return true;
    }

    private String handshakeFailure(Throwable cause, QuicSslEngine engine) {
        if (cause instanceof QuicClosedChannelException closed && closed.event() != null) {
            return closedBy(closed.event()) + " during the handshake";
        }
        String text = errors.describe(cause);
        return cause instanceof LabException
                ? text
                : "the QUIC handshake failed: "
                        + sessions.trust.objection(engine).orElse(text);
    }

    private String closedBy(QuicConnectionCloseEvent close) {
        String reason = errors.quote(new String(close.reason(), UTF_8));
        return "the server closed the connection with code 0x" + Integer.toHexString(close.error())
                + (reason.isEmpty() ? "" : " (" + reason + ")");
    }

    /** A client may ask for a session only once the server's settings have come. */
    private void settled(boolean hasWebTransport) {
        QuicChannel channel = requireNonNull(quic);
        if (!hasWebTransport) {
            end("the server speaks HTTP/3, but not WebTransport");
            return;
        }
        if (sessions.transcript != null) {
            sessions.transcript.sent(channel, request);
        }
        Future<QuicStreamChannel> opening = Http3.newRequestStream(channel, connectStream);
        opening.addListener(opened -> {
            if (opened.isSuccess()) {
                opening.getNow().writeAndFlush(ConnectStream.headers(request)).addListener(written -> {
                    if (!written.isSuccess()) {
                        end(errors.describe(written.cause()));
                    }
                });
            } else {
                end("the server allows no request: " + errors.describe(opened.cause()));
            }
        });
    }

    @Override
    public void answered(HttpResponse response) {
        if (sessions.transcript != null) {
            sessions.transcript.received(requireNonNull(quic), response);
        }
    }

    @Override
    public void accepted(QuicStreamChannel stream) {
        if (!over) {
            outbound = new Outbound(stream.parent(), stream.streamId(), sessions.layout, inbound, this);
            resumeSending();
            listener.opened();
            inbound.open();
        }
    }

    private void resumeSending() {
        if (outbound != null && !over) {
            if (sessions.layout.opensStream()) {
                outbound.openStream();
            }
            outbound.flush();
        }
    }

    @Override
    public void establish() {
        stopClock();
        listener.established();
    }

    @Override
    public boolean isWritable() {
        return !over && outbound != null && outbound.isWritable();
    }

    @Override
    public void writable() {
        listener.writable();
    }

    @Override
    public void write(ByteBuf frame, boolean binary, @Nullable Receipt receipt) {
        Outbound open = requireNonNull(outbound);
        open.objection(frame, datagramBytes).ifPresent(this::endForGood);
        if (over) {
            frame.release();
            return;
        }
        if (sessions.transcript != null) {
            sessions.transcript.sent(requireNonNull(quic), new DefaultByteBufHolder(frame));
        }
        if (receipt != null) {
            lastWriteNanos = System.nanoTime();
        }
        open.write(frame, receipt);
    }

    @Override
    public void flush() {
        if (!over) {
            requireNonNull(outbound).flush();
        }
    }

    @Override
    public boolean wasSilent() {
        long before = packetsWhenLastAsked;
        packetsWhenLastAsked = requireNonNull(connection).packets();
        return packetsWhenLastAsked == before;
    }

    @Override
    public void leave() {
        flush();
        long wait = lastWriteNanos + LINGER_NANOS - System.nanoTime();
        if (wait > 0 && conclude()) {
            loop.schedule(this::abandon, wait, TimeUnit.NANOSECONDS);
        } else {
            abandon();
        }
    }

    @Override
    public boolean abandon() {
        boolean going = conclude();
        if (outbound != null) {
            outbound.discard();
        }
        if (connection != null) {
            connection.close();
        }
        return going;
    }

    /** Returns whether the session was still going. */
    private boolean conclude() {
        boolean going = !over;
        over = true;
        stopClock();
        inbound.close();
        return going;
    }

    private void stopClock() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    @Override
    public void failed(String cause) {
        end(cause);
    }

    @Override
    public void ended(String cause) {
        end(connectStream.refusal().orElseGet(() -> cause + awaited()));
    }

    private void readingFailed(Throwable cause) {
        if (cause instanceof InputLimitException) {
            endForGood(errors.describe(cause));
        } else if (cause instanceof QuicStreamResetException) {
            // A server that closes the session resets its streams, and the same packet may say why.
            loop.execute(() -> ended("the server reset a stream"));
        } else {
            ended(errors.describe(cause));
        }
    }

    private String awaited() {
        if (outbound != null) {
            return listener.awaited();
        }
        return quic == null
                ? " while the client waited for the QUIC handshake over UDP"
                : " while the client waited for the session";
    }

    /** The first cause given is the one reported. */
    private void end(String cause) {
        if (abandon()) {
            if (quic == null) {
                sessions.distrustListing();
            }
            listener.lost(cause);
        }
    }

    private void endForGood(String cause) {
        if (abandon()) {
            listener.lostForGood(cause);
        }
    }

    /** Hears what concerns the whole connection, once its handshake is through. */
    private final class Events extends ChannelInboundHandlerAdapter {
        private boolean active;

        @Override
        public void channelActive(ChannelHandlerContext context) {
            active = true;
            quic = (QuicChannel) context.channel();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (!(message instanceof ByteBuf datagram)) {
                context.fireChannelRead(message);
                return;
            }
            try {
                inbound.fromDatagram(datagram);
            } finally {
                datagram.release();
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof QuicDatagramExtensionEvent datagrams) {
                datagramBytes = datagrams.maxLength();
            } else if (event instanceof QuicStreamLimitChangedEvent) {
                resumeSending();
            } else if (event instanceof QuicConnectionCloseEvent close && active) {
                // What came with it is still to be read, and may give a better cause.
                loop.execute(() -> ended(closedBy(close)));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (active) {
                readingFailed(cause);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            ended(
                    ((QuicChannel) context.channel()).isTimedOut()
                            ? "the server fell silent for longer than QUIC's idle timeout"
                            : "the connection was closed");
        }
    }
}
