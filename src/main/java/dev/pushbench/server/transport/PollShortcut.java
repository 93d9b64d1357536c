package dev.pushbench.server.transport;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Serves one connection's {@link PlainPoll}s just above the HTTP codec, since the way up to WebFlux and back costs a
 * poll as much as its system calls. All other requests go on up, and so does a poll that fails: it has changed
 * nothing, and WebFlux will meet the same failure and word it. Replies keep the order of their requests.
 */
final class PollShortcut extends ChannelDuplexHandler {

    private final Function<PlainPoll, Mono<Void>> polls;

    /** What came in behind the poll that is being served. */
    private final Deque<Object> held = new ArrayDeque<>(0);

    private @Nullable PlainPoll begun;
    private boolean serving;
    private int unansweredAbove;

    PollShortcut(Function<PlainPoll, Mono<Void>> polls) {
        this.polls = polls;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (serving || !held.isEmpty()) {
            held.add(message);
            ctx.channel().config().setAutoRead(false);
        } else {
            take(ctx, message);
        }
    }

    private void take(ChannelHandlerContext ctx, Object message) {
        PlainPoll poll = begun;
        if (poll != null) {
            // With no body, this is the end of its request.
            begun = null;
            ReferenceCountUtil.release(message);
            serve(ctx, poll);
        } else if (message instanceof HttpRequest request) {
            begun = unansweredAbove > 0 ? null : PlainPoll.of(request, ctx.channel(), response -> send(ctx, response));
            if (begun == null) {
                unansweredAbove++;
                ctx.fireChannelRead(request);
            }
        } else {
            ctx.fireChannelRead(message);
        }
    }

    private void serve(ChannelHandlerContext ctx, PlainPoll poll) {
        serving = true;
        ctx.channel().config().setAutoRead(true); // Only a read shows that a parked poll's client has left.
        Mono.defer(() -> polls.apply(poll)).subscribe(null, failure -> {
            if (ctx.channel().isActive()) {
                unansweredAbove++;
                ctx.fireChannelRead(poll.request).fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
                served(ctx);
            }
        });
    }

    /** The next request waits until the socket has taken this reply, so a client that never reads gets no more. */
    private void send(ChannelHandlerContext ctx, FullHttpResponse response) {
        ctx.writeAndFlush(response).addListener(written -> {
            if (written.isSuccess()) {
                served(ctx);
            } else {
                ctx.channel().close();
            }
        });
    }

    private void served(ChannelHandlerContext ctx) {
        serving = false;
        if (!held.isEmpty()) {
            ctx.executor().execute(() -> takeHeld(ctx));
        }
    }

    private void takeHeld(ChannelHandlerContext ctx) {
        while (!serving && !held.isEmpty()) {
            take(ctx, held.remove());
        }
        ctx.channel().config().setAutoRead(held.isEmpty());
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        if (message instanceof HttpResponse response
                && response.status().codeClass() == HttpStatusClass.INFORMATIONAL) {
            ctx.write(message, promise);
            if (response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                ctx.pipeline().remove(this);
            }
            return;
        }
        if (message instanceof LastHttpContent) {
            unansweredAbove = Math.max(0, unansweredAbove - 1);
        }
        ctx.write(message, promise);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        held.forEach(ReferenceCountUtil::release);
        held.clear();
    }
}
