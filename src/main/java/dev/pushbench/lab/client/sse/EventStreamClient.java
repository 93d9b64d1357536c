package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.DirectSocket;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Redirects;
import dev.pushbench.lab.client.http.Redirects.Hop;
import dev.pushbench.lab.client.http.RequestFactory;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.client.http.UnprocessedException;
import dev.pushbench.lab.client.session.ConnectionAttempt;
import dev.pushbench.lab.client.session.GapDetector;
import dev.pushbench.lab.client.session.Reconnector;
import dev.pushbench.lab.targetfile.Protocol.EventStream;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A subscription over server-sent events. Like a browser, it resumes from the last event's id. */
final class EventStreamClient implements Connection, MessageListener {
    private static final int LONGEST_HINT = 1024;

    private final HttpConnector connector;
    private final Requests requests;
    private final ErrorText errors;
    private final RecoveryListener recovery;
    private final RequestFactory opening;
    private final boolean answersAtOnce;
    private final Inbox inbox;
    private final GapDetector gaps;
    private final EventStreamParser parser;
    private final Reconnector reconnector;
    private @Nullable ConnectionAttempt attempt;

    /** The last event of this stream, if it was short and held no message. It may say why the stream ended. */
    private byte @Nullable [] remark;

    EventStreamClient(ClientContext client, EventStream stream, Inbox inbox) {
        this.connector = client.connector();
        this.requests = client.requests();
        this.errors = client.errors();
        this.recovery = client.recovery();
        this.opening = client.requests(stream.request());
        this.answersAtOnce = stream.answersAtOnce();
        this.reconnector = new Reconnector(client, this::dial, inbox::broke);
        this.inbox = inbox;
        this.gaps = GapDetector.of(client);
        this.parser = new EventStreamParser(connector.budget(), this);
    }

    /** Takes an event's data. */
    @Override
    public void message(byte[] bytes, int from, int to) {
        if (inbox.receive(bytes, from, to) == 0) {
            remark = to - from <= LONGEST_HINT ? Arrays.copyOfRange(bytes, from, to) : null;
            gaps.announce(bytes, from, to, inbox);
        } else {
            remark = null;
        }
    }

    @Override
    public boolean messages(ParsedChunk chunk) {
        remark = null;
        return inbox.receiveAll(chunk);
    }

    @Override
    public int prefetch() {
        return inbox.prefetch();
    }

    @Override
    public CompletableFuture<Void> open() {
        return reconnector.open();
    }

    private void dial() {
        newAttempt().start();
    }

    Stream newAttempt() {
        Hop hop = opening.next();
        FullHttpRequest request = hop.request();
        request.headers().set(HttpHeaderNames.ACCEPT, HttpHeaderValues.TEXT_EVENT_STREAM);
        String id = parser.lastEventId().strip();
        if (!id.isEmpty()) {
            request.headers().set("Last-Event-ID", id);
        }
        return new Stream(hop, 0);
    }

    @Override
    public void close() {
        reconnector.end();
        if (attempt != null) {
            attempt.abandon();
        }
        connector.close();
    }

    final class Stream extends ConnectionAttempt implements DirectSocket.Reader, MessageListener {
        private final Hop hop;
        private final int resends;
        private @Nullable HttpResponseStatus status;
        private @Nullable ChunkReader chunks;

        private Stream(Hop hop, int resends) {
            super(connector, errors, reconnector);
            this.hop = hop;
            this.resends = resends;
        }

        private void start() {
            attempt = this;
            remark = null;
            dial(hop.to());
        }

        @Override
        protected void connected(Channel connection) {
            connection.writeAndFlush(hop.request().retainedDuplicate(), connection.voidPromise());
            if (!answersAtOnce && !isOver()) {
                established();
            }
        }

        @Override
        protected String awaited() {
            return status == null && answersAtOnce
                    ? " while the client waited for the event stream's headers; if they come only with the first event,"
                            + " set answers-at-once: false"
                    : "";
        }

        @Override
        protected void read(ChannelHandlerContext context, Object message) {
            if (chunks != null && message instanceof ByteBuf bytes) {
                read(ThreadLocalBuffer.copyOf(bytes), bytes.readableBytes());
                return;
            }
            if (message instanceof HttpResponse response) {
                begin(response);
                readChunksFromHere(context, response);
            }
            if (!(message instanceof HttpContent chunk) || status == null || isOver()) {
                return;
            }
            boolean last = chunk instanceof LastHttpContent;
            if (status.code() != 200) {
                // Only a whole body can be cleared of secrets.
                end(errors.refusal(status, last ? chunk.content() : Unpooled.EMPTY_BUFFER));
                return;
            }
            parser.feed(
                    ThreadLocalBuffer.copyOf(chunk.content()),
                    0,
                    chunk.content().readableBytes());
            if (last) {
                endInGoodOrder();
            }
        }

        /** Netty's decoder and its objects would take a tenth of a busy generator's time. */
        private void readChunksFromHere(ChannelHandlerContext context, HttpResponse response) {
            HttpClientCodec codec = context.pipeline().get(HttpClientCodec.class);
            if (codec != null
                    && !isOver()
                    && !connector.hasTranscript()
                    && response.status().code() == 200
                    && HttpUtil.isTransferEncodingChunked(response)
                    && !response.headers().contains(HttpHeaderNames.CONTENT_ENCODING)) {
                chunks = new ChunkReader(this);
                context.pipeline().remove(Responses.class);
                context.pipeline().remove(codec);
                DirectSocket.attach(context, this);
            }
        }

        @Override
        public int prefetch() {
            return requireNonNull(chunks).prefetch() + parser.prefetch();
        }

        @Override
        public boolean readsDirectly() {
            return !isOver();
        }

        @Override
        public void read(byte[] bytes, int length) {
            if (requireNonNull(chunks).read(bytes, length)) {
                endInGoodOrder();
            }
        }

        /** Takes a chunk's content. */
        @Override
        public void message(byte[] bytes, int from, int to) {
            if (!isOver()) {
                parser.feed(bytes, from, to);
            }
        }

        private void endInGoodOrder() {
            if (abandon()) {
                String cause = "the server ended the event stream"
                        + (remark == null ? "" : " after " + errors.quote(new String(remark, UTF_8)));
                recovery.noticed(cause);
                reconnector.pause(cause);
            }
        }

        private void begin(HttpResponse response) {
            status = response.status();
            requests.takeCookies(hop.to(), response.headers());
            String type = Responses.mediaType(response);
            if (Redirects.isRedirect(response)) {
                Hop next = Redirects.follow(requests, hop, response, opening.hasSecretBody());
                abandon();
                new Stream(next, 0).start();
            } else if (status.code() == 204) {
                abandon();
                reconnector.lostForGood(
                        "the server answered 204, which tells a browser not to ask for the stream again");
            } else if (status.code() == 200 && HttpHeaderValues.TEXT_EVENT_STREAM.contentEquals(type)) {
                established();
            } else if (status.code() == 200) {
                end("the server answered with " + (type.isEmpty() ? "no Content-Type" : errors.quote(type))
                        + (hop.redirects() == 0 ? "" : " at " + errors.quote(hop.to().path))
                        + ", and a browser takes only text/event-stream");
            }
        }

        @Override
        protected boolean conclude() {
            boolean going = super.conclude();
            if (going) {
                parser.restart();
                reconnector.retryAfter(TimeUnit.MILLISECONDS.toNanos(parser.retryMillis()));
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
