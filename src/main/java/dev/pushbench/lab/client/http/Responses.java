package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.util.ReferenceCountUtil;
import java.util.Locale;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Turns what the HTTP codec reads into what a page would see: final responses only, with their content decoded. A
 * malformed message or a reset stream becomes an exception.
 */
@API(status = INTERNAL)
public final class Responses extends ChannelInboundHandlerAdapter {
    private final InputBudget budget;
    private @Nullable ContentDecoder decoder;
    private boolean interim;

    Responses(InputBudget budget) {
        this.budget = budget;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!(message instanceof HttpObject part)) {
            context.fireChannelRead(message);
            return;
        }
        if (part.decoderResult().isFailure()) {
            ReferenceCountUtil.release(part);
            throw new LabException("the server's reply was malformed or cut short ("
                    + LabException.describe(part.decoderResult().cause()) + ")");
        }
        if (part instanceof HttpResponse response) {
            int status = response.status().code();
            interim = status < 200 && status != 101;
            // A response that comes whole, as only HTTP/2's does, has no content.
            decoder = part instanceof HttpContent ? null : ContentDecoder.of(response.headers(), budget, context);
        }
        if (interim) {
            ReferenceCountUtil.release(part);
        } else if (decoder != null && part instanceof HttpContent content) {
            decoder.decode(content.content());
            if (content instanceof LastHttpContent) {
                closeDecoder();
                context.fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
            }
        } else {
            context.fireChannelRead(part);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Http2ResetFrame reset) {
            Http2Error error = Http2Error.valueOf(reset.errorCode());
            context.fireExceptionCaught(
                    error == Http2Error.REFUSED_STREAM
                            ? new UnprocessedException(error.name())
                            : new LabException("the server reset the HTTP/2 stream with "
                                    + (error == null ? "code " + reset.errorCode() : error)));
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        closeDecoder();
    }

    /** In lower case and without parameters; empty if the response states none. */
    public static String mediaType(HttpResponse response) {
        String type = response.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
        return type.split("[;,]", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    private void closeDecoder() {
        if (decoder != null) {
            decoder.close();
            decoder = null;
        }
    }
}
