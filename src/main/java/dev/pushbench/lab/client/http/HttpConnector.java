package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.InputBudget;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.util.ArrayList;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Gives one client its HTTP/1.1 connections and HTTP/2 streams. Confined to its event loop. */
@API(status = INTERNAL)
public final class HttpConnector {
    static final int LARGEST_HEADERS = 64 << 10;

    /** Whether a request goes out again that met a kept connection which was just closing. */
    final boolean resendsWhenStale;

    private final SocketDialer sockets;
    private final InputBudget budget;
    private final @Nullable ChannelHandler transcript;

    /** One for each origin, and any that are going away. */
    private final List<Http2Connection> multiplexed = new ArrayList<>(0);

    public HttpConnector(
            SocketDialer sockets, InputBudget budget, @Nullable ChannelHandler transcript, boolean resendsWhenStale) {
        this.sockets = sockets;
        this.budget = budget;
        this.transcript = transcript;
        this.resendsWhenStale = resendsWhenStale;
    }

    /** One with connections of its own, so that closing it leaves this one's open. */
    public HttpConnector separate() {
        return new HttpConnector(sockets, budget, transcript, resendsWhenStale);
    }

    public SocketDialer sockets() {
        return sockets;
    }

    public InputBudget budget() {
        return budget;
    }

    public boolean hasTranscript() {
        return transcript != null;
    }

    /**
     * A socket or an HTTP/2 stream, which the handlers have joined by the time it is given. Only on the loop. Cancelling
     * the future closes what is under way.
     */
    public Future<Channel> connect(Endpoint to, ChannelHandler... handlers) {
        Promise<Channel> opening = to.http2 ? openStream(to) : sockets.open(to);
        return opening.addListener(opened -> {
            if (opened.isSuccess()) {
                ChannelPipeline pipeline = opening.getNow().pipeline();
                pipeline.addLast(to.http2 ? new Http2StreamFrameToHttpObjectCodec(false) : http1());
                pipeline.addLast(new Responses(budget));
                if (transcript != null) {
                    pipeline.addLast(transcript);
                }
                pipeline.addLast(handlers);
            }
        });
    }

    /** As lenient as browsers are about bare line feeds and a length that is stated twice. */
    private static ChannelHandler http1() {
        HttpDecoderConfig decoding = new HttpDecoderConfig()
                .setMaxChunkSize(InputBudget.LARGEST_MESSAGE)
                .setMaxHeaderSize(LARGEST_HEADERS)
                .setStrictLineParsing(false)
                .setAllowDuplicateContentLengths(true)
                .setUseRfc9112TransferEncoding(false);
        return new HttpClientCodec(decoding, false, false);
    }

    private Promise<Channel> openStream(Endpoint to) {
        Http2Connection connection = usable(to);
        if (connection == null) {
            multiplexed.removeIf(Http2Connection::hasEnded);
            connection = new Http2Connection(sockets, to);
            multiplexed.add(connection);
        }
        return connection.openStream();
    }

    /** Whether the next stream will use a connection that the server has already spoken on. */
    boolean isEstablished(Endpoint to) {
        Http2Connection connection = usable(to);
        return connection != null && connection.isGreeted();
    }

    private @Nullable Http2Connection usable(Endpoint to) {
        for (Http2Connection connection : multiplexed) {
            if (connection.takesStreamsTo(to)) {
                return connection;
            }
        }
        return null;
    }

    /** The client leaves. A connection outlasts its streams, since a poller has none between two polls. */
    public void close() {
        List<Http2Connection> open = List.copyOf(multiplexed);
        multiplexed.clear();
        open.forEach(Http2Connection::close);
    }
}
