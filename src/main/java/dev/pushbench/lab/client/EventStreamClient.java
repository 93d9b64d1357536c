package dev.pushbench.lab.client;

import dev.pushbench.lab.targetfile.Protocol.EventStream;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A subscription over server-sent events. Like a browser, it resumes from the last event's id. */
final class EventStreamClient implements Connection {
    private final Dialer dialer;
    private final Endpoint endpoint;
    private final boolean answersAtOnce;
    private final EventStreamParser parser;
    private final Lifeline lifeline;
    private @Nullable Channel channel;

    EventStreamClient(Dialer dialer, EventStream stream, Variables variables, Inbox inbox) {
        this.dialer = dialer;
        this.endpoint = dialer.site().endpoint(stream.route(), variables);
        this.answersAtOnce = stream.answersAtOnce();
        this.lifeline = new Lifeline(dialer, this::dial, inbox::broke);
        Gaps gaps = new Gaps(dialer.site().protocol().gap());
        this.parser = new EventStreamParser((bytes, from, to) -> {
            if (inbox.receive(bytes, from, to) == 0) {
                gaps.announce(bytes, from, to, inbox);
            }
        });
    }

    @Override
    public CompletableFuture<Void> open() {
        return lifeline.open();
    }

    private void dial() {
        channel = newAttempt().dial(endpoint);
    }

    Attempt newAttempt() {
        parser.restart();
        FullHttpRequest request = dialer.request(HttpMethod.GET, endpoint, Unpooled.EMPTY_BUFFER);
        request.headers().set(HttpHeaderNames.ACCEPT, HttpHeaderValues.TEXT_EVENT_STREAM);
        if (!parser.lastEventId().isEmpty()) {
            request.headers().set("Last-Event-ID", parser.lastEventId());
        }
        return new Stream(request);
    }

    @Override
    public void close() {
        lifeline.end();
        if (channel != null) {
            channel.close();
        }
        dialer.trunks().close();
    }

    private final class Stream extends Attempt {
        private final FullHttpRequest request;
        private @Nullable HttpResponseStatus status;

        Stream(FullHttpRequest request) {
            super(dialer, lifeline);
            this.request = request;
        }

        @Override
        void connected(Channel connection) {
            connection.writeAndFlush(request, connection.voidPromise());
            if (!answersAtOnce) {
                established();
            }
        }

        @Override
        String awaited() {
            return status == null && answersAtOnce
                    ? " while the client waited for the event stream's headers; if they come only with the first event,"
                            + " set answers-at-once: false"
                    : "";
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (((HttpObject) message).decoderResult().isFailure()) {
                end(context.channel(), "the event stream was malformed or cut short");
                return;
            }
            if (message instanceof HttpResponse response) {
                status = response.status();
                dialer.cookies().take(endpoint, response.headers());
                if (status.code() == 200) {
                    established();
                }
            }
            if (message instanceof HttpContent chunk && status != null) {
                if (status.code() != 200) {
                    // Only a whole body can be cleared of secrets.
                    boolean whole = chunk instanceof LastHttpContent;
                    end(context.channel(), dialer.refusal(status, whole ? chunk.content() : Unpooled.EMPTY_BUFFER));
                    return;
                }
                parser.feed(Dialer.bytesOf(chunk.content()), 0, chunk.content().readableBytes());
                if (chunk instanceof LastHttpContent) {
                    end(context.channel(), "the server ended the event stream");
                }
            }
        }
    }
}
