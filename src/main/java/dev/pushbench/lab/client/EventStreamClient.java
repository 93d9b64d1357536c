package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.Redirects.Hop;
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
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A subscription over server-sent events. Like a browser, it resumes from the last event's id. */
final class EventStreamClient implements Connection {
    private static final int LONGEST_HINT = 1024;

    private final Dialer dialer;
    private final Endpoint endpoint;
    private final boolean answersAtOnce;
    private final EventStreamParser parser;
    private final Lifeline lifeline;
    private @Nullable Attempt attempt;

    /** The last event of this stream, if it was short and held no message. It may say why the stream ended. */
    private byte @Nullable [] remark;

    EventStreamClient(Dialer dialer, EventStream stream, Variables variables, Inbox inbox) {
        this.dialer = dialer;
        this.endpoint = dialer.site().endpoint(stream.route(), variables);
        this.answersAtOnce = stream.answersAtOnce();
        this.lifeline = new Lifeline(dialer, this::dial, inbox::broke);
        Gaps gaps = new Gaps(dialer.site().protocol().gap());
        this.parser = new EventStreamParser(dialer.site().budget, (bytes, from, to) -> {
            boolean plain = inbox.receive(bytes, from, to) == 0;
            remark = plain && to - from <= LONGEST_HINT ? Arrays.copyOfRange(bytes, from, to) : null;
            if (plain) {
                gaps.announce(bytes, from, to, inbox);
            }
        });
    }

    @Override
    public CompletableFuture<Void> open() {
        return lifeline.open();
    }

    private void dial() {
        newAttempt().start();
    }

    Stream newAttempt() {
        FullHttpRequest request = dialer.request(HttpMethod.GET, endpoint, Unpooled.EMPTY_BUFFER);
        request.headers().set(HttpHeaderNames.ACCEPT, HttpHeaderValues.TEXT_EVENT_STREAM);
        String id = parser.lastEventId().strip();
        if (!id.isEmpty()) {
            request.headers().set("Last-Event-ID", id);
        }
        return new Stream(new Hop(endpoint, request, 0), 0);
    }

    @Override
    public void close() {
        lifeline.end();
        if (attempt != null) {
            attempt.abandon();
        }
        dialer.trunks().close();
    }

    final class Stream extends Attempt {
        private final Hop hop;
        private final int resends;
        private @Nullable HttpResponseStatus status;

        private Stream(Hop hop, int resends) {
            super(dialer, lifeline);
            this.hop = hop;
            this.resends = resends;
        }

        private void start() {
            attempt = this;
            remark = null;
            dial(hop.to());
        }

        @Override
        void connected(Channel connection) {
            connection.writeAndFlush(hop.request(), connection.voidPromise());
            if (!answersAtOnce && !isOver()) {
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
        void read(ChannelHandlerContext context, Object message) {
            if (message instanceof HttpResponse response) {
                begin(response);
            }
            if (!(message instanceof HttpContent chunk) || status == null || isOver()) {
                return;
            }
            boolean last = chunk instanceof LastHttpContent;
            if (status.code() != 200) {
                // Only a whole body can be cleared of secrets.
                end(dialer.refusal(status, last ? chunk.content() : Unpooled.EMPTY_BUFFER));
                return;
            }
            parser.feed(Dialer.bytesOf(chunk.content()), 0, chunk.content().readableBytes());
            if (last && abandon()) {
                String cause = "the server ended the event stream"
                        + (remark == null ? "" : " after " + dialer.quote(new String(remark, UTF_8)));
                dialer.setbacks().noticed(cause);
                lifeline.pause(cause);
            }
        }

        private void begin(HttpResponse response) {
            status = response.status();
            dialer.cookies().take(hop.to(), response.headers());
            String type = Dialer.mediaType(response);
            if (Redirects.isRedirect(response)) {
                Hop next = Redirects.follow(dialer, hop, response, false);
                abandon();
                new Stream(next, 0).start();
            } else if (status.code() == 204) {
                abandon();
                lifeline.lostForGood("the server answered 204, which tells a browser not to ask for the stream again");
            } else if (status.code() == 200 && HttpHeaderValues.TEXT_EVENT_STREAM.contentEquals(type)) {
                established();
            } else if (status.code() == 200) {
                end("the server answered with " + (type.isEmpty() ? "no Content-Type" : dialer.quote(type))
                        + (hop.redirects() == 0 ? "" : " at " + dialer.quote(hop.to().path))
                        + ", and a browser takes only text/event-stream");
            }
        }

        @Override
        boolean conclude() {
            boolean going = super.conclude();
            if (going) {
                parser.restart();
                lifeline.retryAfter(TimeUnit.MILLISECONDS.toNanos(parser.retryMillis()));
            }
            return going;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!(cause instanceof UnprocessedException)
                    || status != null
                    || resends == UnprocessedException.MOST_RESENDS) {
                super.exceptionCaught(context, cause);
            } else if (abandon()) {
                new Stream(hop, resends + 1).start();
            }
        }
    }
}
