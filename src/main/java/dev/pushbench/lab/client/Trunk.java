package dev.pushbench.lab.client;

import dev.pushbench.lab.LabException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2SettingsFrame;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;

/** One client's HTTP/2 connection to one server. As in a browser, all its requests are streams of it. */
final class Trunk extends ChannelInboundHandlerAdapter {
    static final String NOT_SPOKEN =
            "the server does not speak HTTP/2; turn that on there (in pushbench, server.http2.enabled), or leave http2 out";

    /** As large as a browser's, so that flow control is not what gets measured. */
    private static final int WINDOW_BYTES = 6 << 20;

    private final Agreements agreements;
    private final ChannelFuture ready;
    private final List<Channel> streams = new ArrayList<>(2);
    private boolean greeted;
    private boolean goingAway;

    /** Only on the dialer's event loop. */
    Trunk(Dialer dialer, Endpoint to) {
        agreements = dialer.site().agreements();
        Http2Settings settings = Http2Settings.defaultSettings()
                .pushEnabled(false)
                .initialWindowSize(WINDOW_BYTES)
                .maxHeaderListSize(Dialer.LARGEST_HEADERS);
        ready = dialer.socket(
                to,
                Http2FrameCodecBuilder.forClient().initialSettings(settings).build(),
                new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()),
                this);
    }

    boolean takesStreams() {
        return !goingAway && ready.cause() == null && ready.channel().isOpen();
    }

    /** The future has the stream at once, and completes when requests can be sent on it. */
    ChannelFuture openStream() {
        if (ready.cause() != null) {
            return ready;
        }
        Channel stream = new Http2StreamChannelBootstrap(ready.channel())
                .open()
                .syncUninterruptibly()
                .getNow();
        ChannelPromise opened = stream.newPromise();
        streams.add(stream);
        ready.addListener(connected -> {
            if (connected.isSuccess()) {
                opened.trySuccess();
            } else {
                opened.tryFailure(connected.cause());
                stream.close();
            }
        });
        stream.closeFuture().addListener(closed -> {
            streams.remove(stream);
            if (!opened.isDone()) {
                opened.setFailure(new LabException("the connection closed before it could be used"));
            }
        });
        return opened;
    }

    void close() {
        ready.channel().close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        if (frame instanceof Http2SettingsFrame) {
            greeted = true;
            agreements.note("HTTP/2");
        }
        goingAway |= frame instanceof Http2GoAwayFrame;
        ReferenceCountUtil.release(frame);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Throwable told = !greeted && Http2CodecUtil.getEmbeddedHttp2Exception(cause) != null
                ? new LabException(NOT_SPOKEN)
                : cause;
        if (ready.isSuccess()) {
            List.copyOf(streams).forEach(stream -> stream.pipeline().fireExceptionCaught(told));
        }
        context.close();
    }

    /** The codec closes only the streams that have carried a request. */
    @Override
    public void channelInactive(ChannelHandlerContext context) {
        List.copyOf(streams).forEach(Channel::close);
    }
}
