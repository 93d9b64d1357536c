package dev.pushbench.server.engine.cursor;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.FrameDeflater;
import dev.pushbench.server.wire.WireFormat;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundInvoker;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apiguardian.api.API;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Mono;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServerResponse;

/** Hands each subscriber to the {@link Sweeper} of its event loop, which then writes straight to the channel. */
public final class CursorEngine implements Engine {
    private final Map<EventLoop, Sweeper> sweepers = new ConcurrentHashMap<>();
    private final Meters meters;
    private final Batches batches;

    public CursorEngine(Meters meters) {
        this(meters, new Batches());
    }

    @API(status = INTERNAL)
    public CursorEngine(Meters meters, Batches batches) {
        this.meters = meters;
        this.batches = batches;
    }

    @Override
    public Mono<Void> streamFrames(Subscription subscription, WebSocketSession session) {
        return streamFrames(subscription);
    }

    /** For a WebSocket that WebFlux does not know of. */
    @API(status = INTERNAL)
    public Mono<Void> streamFrames(Subscription subscription) {
        ChannelPipeline pipeline = subscription.link().channel().pipeline();
        FrameDeflater deflater = pipeline.get(FrameDeflater.class);
        if (deflater != null && deflater.keepsContext()) {
            return stream(subscription, WireFormat.WEBSOCKET, pipeline);
        }
        WireFormat format = deflater == null ? WireFormat.WEBSOCKET : WireFormat.DEFLATED_WEBSOCKET;
        return stream(subscription, format, pipeline.context(WebSocket13FrameEncoder.class));
    }

    @Override
    public Mono<Void> streamEvents(Subscription subscription, ServerHttpResponse response) {
        HttpServerResponse http = ServerHttpResponseDecorator.getNativeResponse(response);
        return response.setComplete()
                .then(Mono.defer(() -> http.sendHeaders().then()))
                .then(Mono.defer(() -> streamBody(subscription, http)));
    }

    /** For an event stream that WebFlux does not know of. Its head is written, and {@code outlet} is below the HTTP codec. */
    @API(status = INTERNAL)
    public Mono<Void> streamChunks(Subscription subscription, ChannelHandlerContext outlet) {
        return stream(subscription, WireFormat.CHUNKED_EVENTS, outlet);
    }

    private Mono<Void> streamBody(Subscription subscription, HttpServerResponse http) {
        Channel channel = subscription.link().channel();
        ChannelHandlerContext codec = channel.pipeline().context(HttpServerCodec.class);
        boolean plainChunks = codec != null
                && http.responseHeaders().contains(HttpHeaderNames.TRANSFER_ENCODING)
                && channel.pipeline().get(NettyPipeline.CompressionHandler) == null;
        return plainChunks
                ? stream(subscription, WireFormat.CHUNKED_EVENTS, codec)
                : stream(subscription, WireFormat.EVENTS, channel);
    }

    /** Bytes written to {@code outlet} skip the handlers above it, but still pass those below, such as TLS. */
    private Mono<Void> stream(Subscription subscription, WireFormat format, ChannelOutboundInvoker outlet) {
        return stream(
                () -> new SocketReader(sweeperOf(subscription), subscription, format, outlet, meters),
                subscription.start());
    }

    /**
     * For a transport that takes batches of {@link WireFormat#LINES} apart itself, and counts what it delivers. The
     * outlet must retain what it keeps of a batch.
     */
    @API(status = INTERNAL)
    public Mono<Void> streamLines(Subscription subscription, int mostPerBatch, Consumer<Batch> outlet) {
        Batches.Shape shape = new Batches.Shape(WireFormat.LINES, mostPerBatch, false, false);
        return stream(
                () -> new StreamReader(sweeperOf(subscription), subscription, shape, meters) {
                    @Override
                    void write(Batch batch) {
                        outlet.accept(batch);
                    }
                },
                subscription.start());
    }

    private Mono<Void> stream(Supplier<StreamReader> newReader, Start start) {
        return Mono.create(sink -> {
            StreamReader reader = newReader.get();
            reader.open(start, batches);
            sink.onDispose(reader::close);
        });
    }

    @Override
    public Mono<Batch> awaitReply(Subscription subscription, int limit) {
        return Mono.create(sink -> {
            PollReader reader = new PollReader(sweeperOf(subscription), subscription, limit, sink);
            reader.join();
            sink.onDispose(reader::leave);
        });
    }

    private Sweeper sweeperOf(Subscription subscription) {
        return sweepers.computeIfAbsent(subscription.link().channel().eventLoop(), loop -> new Sweeper(loop, batches));
    }
}
