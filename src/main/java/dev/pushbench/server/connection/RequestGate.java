package dev.pushbench.server.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.topic.CapacityException;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import reactor.netty.NettyPipeline;

/**
 * Stands above the HTTP/1 codec, and lets one request through at a time: the next waits until the socket has taken the
 * last reply, and meanwhile nothing more is read. Reactor Netty would queue whatever a client pipelines. The gate also
 * counts what the codec holds, and tells the link when a request is unfinished.
 */
@API(status = INTERNAL)
public final class RequestGate extends ChannelDuplexHandler implements ChannelFutureListener {
    public static final String NAME = "pushbench.gate";

    /** What a decoded part of a request takes besides its bytes. */
    private static final int BYTES_PER_PART = 256;

    private final SocketLink link;
    private final Lease lease;
    private final Deque<HttpObject> held = new ArrayDeque<>(0);
    private @Nullable ChannelHandlerContext context;
    private long undecodedBytes;
    private long lastReadBytes;
    private long heldBytes;
    private boolean inRequest;
    private boolean takesBody;
    private boolean replyDue;

    private RequestGate(SocketLink link) {
        this.link = link;
        this.lease = link.budget.inbound().lease();
    }

    static void install(SocketLink link) {
        ChannelPipeline pipeline = link.channel.pipeline();
        if (pipeline.get(NettyPipeline.HttpTrafficHandler) != null) {
            pipeline.addBefore(NettyPipeline.HttpTrafficHandler, NAME, new RequestGate(link));
        } else if (pipeline.get(NettyPipeline.H2OrHttp11Codec) != null) {
            pipeline.addAfter(NettyPipeline.H2OrHttp11Codec, null, new AfterNegotiation(link));
        }
    }

    /** With TLS and HTTP/2, the codec is chosen by the handshake, and Reactor Netty then announces the channel. */
    private static final class AfterNegotiation extends ChannelInboundHandlerAdapter {
        private final SocketLink link;

        AfterNegotiation(SocketLink link) {
            this.link = link;
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            if (ctx.pipeline().get(NettyPipeline.HttpTrafficHandler) != null) {
                install(link);
            }
            ctx.fireChannelActive();
            ctx.pipeline().remove(this);
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        context = ctx;
        link.gate = this;
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        link.gate = null;
        link.received(false);
        lease.close();
        held.forEach(ReferenceCountUtil::release);
        held.clear();
    }

    /** Whether it is the service's turn, and not the client's. */
    boolean isAnswering() {
        return replyDue && !inRequest;
    }

    /** Whether every request that has come through the codec has been answered. */
    public boolean isIdle() {
        return !replyDue && !inRequest && held.isEmpty();
    }

    /**
     * The last read was a whole request that the codec will not see. Later ones wait until its reply is reported, by
     * {@link #replied} or by a write that this listens to.
     */
    public void answerBelowCodec() {
        undecodedBytes = 0;
        replyDue = true;
    }

    void beforeRead(int bytes) {
        undecodedBytes += bytes;
        lastReadBytes = bytes;
    }

    /** Bytes that led to no part of a request wait in the codec: a head, or the body of an offer to upgrade to HTTP/2. */
    void afterRead() {
        ChannelHandlerContext ctx = requireNonNull(context);
        if (undecodedBytes > 0 && ctx.pipeline().get(Http2FrameCodec.class) != null) {
            ctx.pipeline().remove(this);
            return;
        }
        if (!held.isEmpty()) {
            heldBytes += lastReadBytes;
        }
        link.received(inRequest || undecodedBytes > 0);
        if (!lease.tryResize(undecodedBytes + heldBytes)) {
            refuse(ctx);
        }
    }

    /** No reply can be sent ahead of one that is due, so a client that pipelines is only disconnected. */
    private void refuse(ChannelHandlerContext ctx) {
        String cause = link.budget.inbound().refusal().getMessage();
        if (!replyDue) {
            String problem = "{\"title\":\"Service Unavailable\",\"status\":503,\"detail\":\"" + cause + "\"}";
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    Unpooled.copiedBuffer(problem, US_ASCII));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, "application/problem+json")
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, problem.length())
                    .set(HttpHeaderNames.RETRY_AFTER, CapacityException.RETRY_AFTER.toSeconds())
                    .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
            ctx.write(response);
        }
        link.end(Disconnect.ERROR);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event instanceof SslHandshakeCompletionEvent) {
            undecodedBytes = 0;
        }
        ctx.fireUserEventTriggered(event);
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (!(message instanceof HttpObject part)) {
            ctx.fireChannelRead(message);
            return;
        }
        undecodedBytes = 0;
        if (!link.channel.isActive()) {
            ReferenceCountUtil.release(part); // Reactor Netty would log a request that was cut off.
        } else if (isAnswering() || !held.isEmpty()) {
            held.add(part);
            heldBytes += BYTES_PER_PART;
            link.channel.config().setAutoRead(false);
        } else {
            pass(ctx, part);
        }
    }

    private void pass(ChannelHandlerContext ctx, HttpObject part) {
        if (part instanceof HttpRequest request) {
            replyDue = true;
            takesBody = request.method().equals(HttpMethod.POST);
        }
        inRequest = !(part instanceof LastHttpContent) && part.decoderResult().isSuccess();
        if (takesBody || part instanceof HttpRequest || !part.decoderResult().isSuccess()) {
            ctx.fireChannelRead(part);
            return;
        }
        // No route reads such a body, so it would pile up behind a parked poll or a stream.
        ReferenceCountUtil.release(part);
        if (inRequest) {
            ctx.read();
        } else {
            ctx.fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
        }
    }

    @Override
    public void read(ChannelHandlerContext ctx) {
        if (held.isEmpty() || link.closing) {
            ctx.read();
        }
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        if (message instanceof HttpResponse response
                && response.status().codeClass() == HttpStatusClass.INFORMATIONAL) {
            ctx.write(message, promise);
            if (response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                ctx.pipeline().remove(this);
            }
        } else if (message instanceof LastHttpContent) {
            ctx.write(message, promise.unvoid().addListener(this));
        } else {
            ctx.write(message, promise);
        }
    }

    @Override
    public void operationComplete(ChannelFuture written) {
        if (written.isSuccess()) {
            replied();
        } else {
            replyDue = false;
            link.channel.close();
        }
    }

    /** The socket has taken the end of a reply. */
    public void replied() {
        replyDue = false;
        if (!held.isEmpty()) {
            ChannelHandlerContext ctx = requireNonNull(context);
            ctx.executor().execute(() -> passHeld(ctx));
        }
    }

    private void passHeld(ChannelHandlerContext ctx) {
        if (held.isEmpty() || link.closing) {
            return;
        }
        while (!isAnswering() && !held.isEmpty()) {
            pass(ctx, held.remove());
        }
        if (held.isEmpty() && !ctx.isRemoved()) {
            heldBytes = 0;
            lease.resize(undecodedBytes);
            link.received(inRequest || undecodedBytes > 0);
            link.channel.config().setAutoRead(true);
            ctx.read();
        }
    }
}
