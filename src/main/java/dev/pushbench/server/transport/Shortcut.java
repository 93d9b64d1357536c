package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Serves one connection's {@link PlainRequest}s just above the {@link RequestGate}. The way up to WebFlux and back costs
 * a poll as much as its system calls, and a new stream several times as much. All other requests go on up, and so does
 * one that fails: it has changed nothing, and WebFlux will meet the same failure and word it.
 */
final class Shortcut extends ChannelInboundHandlerAdapter {
    static final String NAME = "pushbench.shortcut";

    private final Shortcuts routes;
    private final Link link;
    private @Nullable PlainRequest begun;

    Shortcut(Shortcuts routes, Link link) {
        this.routes = routes;
        this.link = link;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        PlainRequest call = begun;
        if (call != null) {
            // With no body, this is the end of its request.
            begun = null;
            ReferenceCountUtil.release(message);
            serve(ctx, call);
            return;
        }
        if (message instanceof HttpRequest request) {
            call = PlainRequest.of(request, ctx, link);
        }
        if (call != null && routes.takes(call.route)) {
            begun = call;
        } else {
            ctx.fireChannelRead(message);
        }
    }

    private void serve(ChannelHandlerContext ctx, PlainRequest call) {
        ctx.channel().config().setAutoRead(true); // Only a read shows that a waiting client has left.
        Mono.defer(() -> routes.serve(call))
                .subscribe(null, failure -> passUp(ctx, call, failure), () -> answered(ctx, call));
    }

    private void passUp(ChannelHandlerContext ctx, PlainRequest call, Throwable failure) {
        if (ctx.isRemoved()) {
            link.fail(failure);
        } else if (ctx.channel().isActive()) {
            ctx.fireChannelRead(call.request).fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
        }
    }

    private static void answered(ChannelHandlerContext ctx, PlainRequest call) {
        if (ctx.pipeline().get(PollMatcher.NAME) instanceof PollMatcher matcher) {
            matcher.answered(call);
        }
    }
}
