package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Joins the parts of each response, as Netty's aggregator does, but within the budget that all clients share. */
@API(status = INTERNAL)
public final class WholeResponses extends ChannelInboundHandlerAdapter {
    private final MessageBuffer body;
    private @Nullable HttpResponse head;

    public WholeResponses(InputBudget budget) {
        this.body = new MessageBuffer(budget);
    }

    /** Whether a response has begun and not ended. */
    boolean isAmidResponse() {
        return head != null;
    }

    /** A response that it passes on is valid during the call. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof FullHttpResponse || !(message instanceof HttpObject)) {
            context.fireChannelRead(message);
        } else if (message instanceof HttpResponse response) {
            head = response;
        } else if (head == null) {
            ReferenceCountUtil.release(message);
        } else if (message instanceof LastHttpContent last && body.length() == 0) {
            finish(context, head, last.content());
        } else {
            gather(context, head, (HttpContent) message);
        }
    }

    private void gather(ChannelHandlerContext context, HttpResponse response, HttpContent part) {
        try {
            body.append(part.content());
        } finally {
            part.release();
        }
        if (part instanceof LastHttpContent) {
            finish(context, response, Unpooled.wrappedBuffer(body.array(), 0, body.length()));
            body.clear();
        }
    }

    private void finish(ChannelHandlerContext context, HttpResponse response, ByteBuf content) {
        head = null;
        context.fireChannelRead(new DefaultFullHttpResponse(
                response.protocolVersion(), response.status(), content, response.headers(), EmptyHttpHeaders.INSTANCE));
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        body.release();
    }
}
