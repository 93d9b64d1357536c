package dev.pushbench.lab.client.sse;

import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.HttpConnector;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kept-alive connection or an HTTP/2 stream, which carries one request at a time and passes its reply on in parts. */
final class ReplyConnection extends SimpleChannelInboundHandler<Object> {

    final String origin;
    final Future<Channel> connecting;

    private final Consumer<ReplyConnection> onIdleEnd;
    private @Nullable Reader reader;

    interface Reader {

        /** Valid during the call. */
        void read(Object part);

        void broke(Throwable cause);
    }

    ReplyConnection(HttpConnector connector, Endpoint to, Consumer<ReplyConnection> onIdleEnd) {
        this.origin = to.origin;
        this.onIdleEnd = onIdleEnd;
        this.connecting = connector.connect(to, this);
    }

    void send(FullHttpRequest request, Reader reader) {
        this.reader = reader;
        connecting.addListener(opened -> {
            if (!opened.isSuccess()) {
                broke(opened.cause());
            } else if (reader.equals(this.reader)) {
                Channel channel = connecting.getNow();
                channel.writeAndFlush(request.retainedDuplicate(), channel.voidPromise());
            }
        });
    }

    /** Its reply has ended. */
    void release() {
        reader = null;
    }

    /** Its reader hears no more. */
    void close() {
        reader = null;
        if (!connecting.cancel(false) && connecting.isSuccess()) {
            connecting.getNow().close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object part) {
        if (reader != null) {
            reader.read(part);
        } else {
            broke(new IOException("the server spoke unasked"));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        broke(cause);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        broke(new IOException("the server closed the connection"));
    }

    private void broke(Throwable cause) {
        Reader waiting = reader;
        close();
        if (waiting == null) {
            onIdleEnd.accept(this);
        } else {
            waiting.broke(cause);
        }
    }
}
