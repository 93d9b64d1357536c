package dev.pushbench.lab.client.webtransport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.http.SocketDialer;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http3.DefaultHttp3UnknownFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3ErrorCode;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClientCodecBuilder;
import io.netty.handler.codec.quic.QuicCongestionControlAlgorithm;
import io.netty.handler.codec.quic.QuicSslEngine;
import io.netty.handler.codec.quic.QuicTransportParameters;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One QUIC connection on a socket of its own. Its limits are wide, so that they never hold a server back. */
final class QuicConnection {
    static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    /** It fits the least that IPv6 carries. */
    private static final int LARGEST_PACKET_SENT = 1232;

    private static final int CONNECTION_WINDOW_BYTES = 24 << 20;
    private static final int STREAM_WINDOW_BYTES = 16 << 20;
    private static final int MOST_STREAMS = 10_000;
    private static final int MOST_QUEUED_DATAGRAMS = 1 << 16;

    /** A type of frame that every HTTP/3 server must ignore (RFC 9114, section 7.2.8). */
    private static final long RESERVED_FRAME = 0x1f + 0x21;

    private static final long CLOSE_WAIT_MILLIS = 3000;

    private final SocketDialer sockets;
    private final Consumer<Throwable> onFailure;
    private final Watch watch = new Watch();
    private @Nullable Channel socket;
    private @Nullable QuicChannel quic;
    private @Nullable Future<?> keepAlive;
    private boolean closed;
    private long packets;
    private long packetsAtLastBeat;

    /** The listener hears of what goes wrong in the handshake or on the socket. */
    QuicConnection(SocketDialer sockets, Consumer<Throwable> onFailure) {
        this.sockets = sockets;
        this.onFailure = onFailure;
    }

    void open(InetSocketAddress server, QuicSslEngine engine, ChannelHandler handler) {
        ChannelFuture connecting = UdpSocket.connect(sockets, server);
        connecting.addListener(connected -> {
            if (!connected.isSuccess()) {
                fail(connected.cause());
            } else if (closed) {
                connecting.channel().close();
            } else {
                socket = connecting.channel();
                shakeHands(socket, server, engine, handler);
            }
        });
    }

    private void shakeHands(Channel socket, InetSocketAddress server, QuicSslEngine engine, ChannelHandler handler) {
        UdpSocket.finish(sockets, socket, watch, codec(engine));
        QuicChannel.newBootstrap(socket)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .handler(new ChannelInitializer<QuicChannel>() {
                    @Override
                    protected void initChannel(QuicChannel channel) {
                        quic = channel;
                        channel.pipeline().addLast(handler);
                    }
                })
                .remoteAddress(server)
                .connect()
                .addListener(shaken -> {
                    if (shaken.isSuccess()) {
                        keepAlive(requireNonNull(quic));
                    } else {
                        fail(shaken.cause());
                    }
                });
    }

    private static ChannelHandler codec(QuicSslEngine engine) {
        return new QuicClientCodecBuilder()
                .sslEngineProvider(channel -> engine)
                .congestionControlAlgorithm(QuicCongestionControlAlgorithm.CUBIC)
                .maxIdleTimeout(IDLE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .maxSendUdpPayloadSize(LARGEST_PACKET_SENT)
                .maxRecvUdpPayloadSize(UdpSocket.LARGEST_PACKET)
                .initialMaxData(CONNECTION_WINDOW_BYTES)
                .initialMaxStreamDataBidirectionalLocal(STREAM_WINDOW_BYTES)
                .initialMaxStreamDataBidirectionalRemote(STREAM_WINDOW_BYTES)
                .initialMaxStreamDataUnidirectional(STREAM_WINDOW_BYTES)
                .initialMaxStreamsBidirectional(MOST_STREAMS)
                .initialMaxStreamsUnidirectional(MOST_STREAMS)
                .datagram(MOST_QUEUED_DATAGRAMS, MOST_QUEUED_DATAGRAMS)
                .build();
    }

    /** Browsers ping a silent server, which may rely on that. Netty has no call for a ping, but any frame does as well. */
    private void keepAlive(QuicChannel channel) {
        QuicTransportParameters peer = channel.peerTransportParameters();
        long theirs = peer == null || peer.maxIdleTimeout() <= 0 ? Long.MAX_VALUE : peer.maxIdleTimeout();
        long millis = Math.max(100, Math.min(theirs, IDLE_TIMEOUT.toMillis()) / 3);
        Runnable beat = () -> {
            Channel control = Http3.getLocalControlStream(channel);
            if (packets == packetsAtLastBeat && control != null) {
                control.writeAndFlush(new DefaultHttp3UnknownFrame(RESERVED_FRAME, Unpooled.EMPTY_BUFFER));
            }
            packetsAtLastBeat = packets;
        };
        keepAlive = sockets.loop().scheduleWithFixedDelay(beat, millis, millis, TimeUnit.MILLISECONDS);
    }

    /** How many have arrived. */
    long packets() {
        return packets;
    }

    private void fail(Throwable cause) {
        if (!closed) {
            onFailure.accept(cause);
        }
    }

    /** It tells the server, if the socket is still there. The codec may be in the middle of a packet, so that comes later. */
    void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (keepAlive != null) {
            keepAlive.cancel(false);
        }
        Channel open = socket;
        if (open != null) {
            sockets.loop().execute(() -> sayFarewell(open));
        }
    }

    private void sayFarewell(Channel open) {
        if (quic == null || !quic.isActive() || !open.isActive()) {
            open.close();
            return;
        }
        Future<?> deadline = sockets.loop().schedule(() -> open.close(), CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        quic.close(true, Http3ErrorCode.H3_NO_ERROR.code(), Unpooled.EMPTY_BUFFER)
                .addListener(sent -> {
                    deadline.cancel(false);
                    open.close();
                });
    }

    private final class Watch extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object packet) {
            packets++;
            context.fireChannelRead(packet);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail(
                    cause instanceof PortUnreachableException
                            ? new LabException("nothing listens on the server's UDP port")
                            : cause);
        }
    }
}
