package dev.pushbench.lab.client.http;

import dev.pushbench.lab.LabException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2SettingsFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.util.ArrayList;
import java.util.List;

/** One client's HTTP/2 connection to one server. As in a browser, all its requests are streams of it. */
final class Http2Connection extends ChannelInboundHandlerAdapter {
    static final String NOT_SPOKEN =
            "the server does not speak HTTP/2; turn that on there (in pushbench, server.http2.enabled), or leave http2 out";

    /** As large as a browser's, so that flow control is not what gets measured. */
    private static final int WINDOW_BYTES = 6 << 20;

    private final HandshakeLog handshakes;
    private final EventLoop loop;
    private final String origin;
    private final Promise<Channel> ready;
    private final List<Http2StreamChannel> streams = new ArrayList<>(2);
    private boolean greeted;
    private boolean goingAway;

    /** Only on the client's event loop. */
    Http2Connection(SocketDialer sockets, Endpoint to) {
        handshakes = sockets.handshakes();
        loop = sockets.loop();
        origin = to.origin;
        ready = sockets.open(to);
        ready.addListener(connected -> {
            if (connected.isSuccess()) {
                install(ready.getNow());
            }
        });
    }

    private void install(Channel connection) {
        Http2Settings settings = Http2Settings.defaultSettings()
                .pushEnabled(false)
                .initialWindowSize(WINDOW_BYTES)
                .maxHeaderListSize(HttpConnector.LARGEST_HEADERS);
        connection
                .pipeline()
                .addLast(
                        Http2FrameCodecBuilder.forClient()
                                .initialSettings(settings)
                                .build(),
                        new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()),
                        this);
    }

    boolean takesStreamsTo(Endpoint to) {
        return !goingAway && origin.equals(to.origin) && !hasEnded();
    }

    boolean hasEnded() {
        return ready.isDone() && !(ready.isSuccess() && ready.getNow().isOpen());
    }

    boolean isGreeted() {
        return greeted;
    }

    /** Completes when a request can be sent on the stream. */
    Promise<Channel> openStream() {
        Promise<Channel> opened = loop.newPromise();
        ready.addListener(connected -> {
            if (!connected.isSuccess()) {
                opened.tryFailure(connected.cause());
            } else if (!opened.isDone()) {
                Future<Http2StreamChannel> stream = new Http2StreamChannelBootstrap(ready.getNow()).open();
                stream.addListener(made -> {
                    if (made.isSuccess()) {
                        adopt(stream.getNow(), opened);
                    } else {
                        opened.tryFailure(new LabException("the connection closed before it could be used"));
                    }
                });
            }
        });
        return opened;
    }

    private void adopt(Http2StreamChannel stream, Promise<Channel> opened) {
        streams.add(stream);
        stream.closeFuture().addListener(closed -> {
            streams.remove(stream);
            closeIfSpent();
        });
        if (!opened.trySuccess(stream)) {
            stream.close();
        }
    }

    void close() {
        if (!ready.cancel(false) && ready.isSuccess()) {
            ready.getNow().close();
        }
    }

    private void closeIfSpent() {
        if (goingAway && streams.isEmpty()) {
            loop.execute(this::close);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        if (frame instanceof Http2SettingsFrame) {
            greeted = true;
            handshakes.note("HTTP/2");
        } else if (frame instanceof Http2GoAwayFrame goAway) {
            goingAway = true;
            for (Http2StreamChannel stream : List.copyOf(streams)) {
                // A stream has no number until it has carried a request.
                if (stream.stream().id() < 0 || stream.stream().id() > goAway.lastStreamId()) {
                    stream.pipeline().fireExceptionCaught(new UnprocessedException("GOAWAY"));
                }
            }
            closeIfSpent();
        }
        ReferenceCountUtil.release(frame);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Throwable told = !greeted && Http2CodecUtil.getEmbeddedHttp2Exception(cause) != null
                ? new LabException(NOT_SPOKEN)
                : cause;
        goingAway = true;
        List.copyOf(streams).forEach(stream -> stream.pipeline().fireExceptionCaught(told));
        context.close();
    }

    /** The codec closes only the streams that have carried a request. */
    @Override
    public void channelInactive(ChannelHandlerContext context) {
        List.copyOf(streams).forEach(Channel::close);
    }
}
