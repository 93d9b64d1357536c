package dev.pushbench.lab.client;

import dev.pushbench.lab.LabException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A subscription over server-sent events. */
final class EventStreamClient extends SimpleChannelInboundHandler<HttpObject> implements Connection {
    private final Dialer dialer;
    private final String path;
    private final Inbox inbox;
    private final EventStreamParser parser;
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private @Nullable Channel channel;
    private HttpResponseStatus status = HttpResponseStatus.OK;
    private String endCause = "the server ended the event stream";
    private boolean leaving;

    EventStreamClient(Dialer dialer, String path, Inbox inbox) {
        this.dialer = dialer;
        this.path = path;
        this.inbox = inbox;
        this.parser = new EventStreamParser((bytes, from, to) -> Envelopes.deliver(bytes, from, to, inbox));
    }

    @Override
    public CompletableFuture<Void> open() {
        ChannelFuture connecting = dialer.connect(this);
        channel = connecting.channel();
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                FullHttpRequest request = dialer.get(path);
                request.headers().set(HttpHeaderNames.ACCEPT, HttpHeaderValues.TEXT_EVENT_STREAM);
                connecting.channel().writeAndFlush(request);
            } else {
                opened.completeExceptionally(connected.cause());
            }
        });
        return opened;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message.decoderResult().isFailure()) {
            throw new LabException("the server sent malformed HTTP");
        }
        if (message instanceof HttpResponse response) {
            status = response.status();
            if (status.code() == 200) {
                opened.complete(null);
            }
        }
        if (message instanceof HttpContent chunk) {
            if (status.code() != 200) {
                throw new LabException(Dialer.refusal(status, chunk.content()));
            }
            parser.feed(Dialer.bytesOf(chunk.content()), 0, chunk.content().readableBytes());
            if (chunk instanceof LastHttpContent) {
                context.close();
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (context.channel().isActive()) {
            endCause = LabException.describe(cause);
            context.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (!opened.completeExceptionally(new LabException(endCause)) && !leaving) {
            inbox.broke(endCause);
        }
    }

    @Override
    public void close() {
        leaving = true;
        if (channel != null) {
            channel.close();
        }
    }
}
