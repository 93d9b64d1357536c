package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.FastThreadLocal;

/** Opens connections to a site on one event loop, and builds the requests for them. */
record Dialer(Site site, EventLoop loop, Traffic traffic) {
    /** The largest frame, event or reply: four times the largest message, as envelopes escape and batch. */
    static final int LARGEST_INPUT = 64 << 20;

    private static final int CONNECT_TIMEOUT_MILLIS = 30_000;
    private static final FastThreadLocal<byte[]> SCRATCH = new FastThreadLocal<>();

    ChannelFuture connect(ChannelHandler... handlers) {
        return new Bootstrap()
                .group(loop)
                .channel(Loops.CHANNEL)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                // Closing with a reset leaves no port in TIME_WAIT for the next run to miss.
                .option(ChannelOption.SO_LINGER, 0)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        HttpDecoderConfig decoding = new HttpDecoderConfig().setMaxChunkSize(LARGEST_INPUT);
                        channel.pipeline().addLast(traffic, new HttpClientCodec(decoding, false, false));
                        channel.pipeline().addLast(handlers);
                    }
                })
                .connect(site.address());
    }

    FullHttpRequest get(String path) {
        return request(HttpMethod.GET, path, Unpooled.EMPTY_BUFFER);
    }

    FullHttpRequest post(String path, byte[] body) {
        FullHttpRequest request = request(HttpMethod.POST, path, Unpooled.wrappedBuffer(body));
        request.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        return request;
    }

    private FullHttpRequest request(HttpMethod method, String path, ByteBuf body) {
        FullHttpRequest request = new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1, method, site.url().getRawPath() + path, body);
        request.headers().set(HttpHeaderNames.HOST, site.url().getRawAuthority());
        site.headers().forEach(request.headers()::set);
        return request;
    }

    /** Copies the readable bytes to the start of an array that this thread uses again on its next call. */
    static byte[] bytesOf(ByteBuf buffer) {
        byte[] scratch = SCRATCH.getIfExists();
        if (scratch == null || scratch.length < buffer.readableBytes()) {
            scratch = new byte[Math.max(1 << 16, buffer.readableBytes() * 2)];
            SCRATCH.set(scratch);
        }
        buffer.getBytes(buffer.readerIndex(), scratch, 0, buffer.readableBytes());
        return scratch;
    }

    /** One line about an answer that was not the one hoped for. */
    static String refusal(HttpResponseStatus status, ByteBuf body) {
        String text = body.toString(body.readerIndex(), Math.min(body.readableBytes(), 2000), UTF_8);
        String hint =
                status.code() == 401 ? " (the lab sends the token in PUSHBENCH_TOKEN)" : Envelopes.problemDetail(text);
        return "the server answered " + status.code() + hint;
    }
}
