package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A WebSocket that receives, sends, or both. */
final class WebSocketClient implements Sender {
    private static final long CLOSE_WAIT_MILLIS = 1000;

    private final Dialer dialer;
    private final Protocol.Socket socket;
    private final Variables variables;
    private final Endpoint endpoint;
    private final Lifeline lifeline;
    private final Gaps gaps;
    private final @Nullable Bookmark bookmark;
    private final @Nullable Inbox inbox;
    private final @Nullable Outbox outbox;
    private @Nullable Attempt attempt;
    private @Nullable Channel channel;

    WebSocketClient(
            Dialer dialer,
            Protocol.Socket socket,
            Variables variables,
            @Nullable Inbox inbox,
            @Nullable Outbox outbox) {
        this.dialer = dialer;
        this.socket = socket;
        this.variables = variables;
        this.inbox = inbox;
        this.outbox = outbox;
        this.endpoint = dialer.site().socketEndpoint(socket.route(), variables);
        this.lifeline = new Lifeline(dialer, this::dial, this::broke);
        this.gaps = new Gaps(dialer.site().protocol().gap());
        this.bookmark = socket.cursor() == null ? null : new Bookmark(socket.cursor());
    }

    @Override
    public CompletableFuture<Void> open() {
        return lifeline.open();
    }

    private void dial() {
        attempt = newAttempt();
        attempt.dial(endpoint, new WholeResponses(dialer.site().budget));
    }

    Attempt newAttempt() {
        HttpHeaders headers = new DefaultHttpHeaders();
        dialer.addHeaders(endpoint, true, headers);
        Wiring wiring = dialer.terms().wiring();
        if (wiring.compresses()) {
            Deflation.offer(wiring.compression(), headers);
        }
        String path = bookmark == null ? endpoint.pathAndQuery : bookmark.addTo(endpoint.pathAndQuery, headers);
        if (socket.sockJs()) {
            path = SockJsFrames.newSession(path);
        }
        URI url = URI.create((endpoint.tls == null ? "ws://" : "wss://") + endpoint.authority + path);
        return new Session(WebSocketClientHandshakerFactory.newHandshaker(
                url,
                WebSocketVersion.V13,
                socket.subprotocol(),
                wiring.compresses(),
                headers,
                InputBudget.LARGEST_MESSAGE,
                true,
                false,
                -1,
                false,
                false));
    }

    private void broke(String cause) {
        if (inbox != null) {
            inbox.broke(cause);
        }
        if (outbox != null) {
            outbox.broke(cause);
        }
    }

    @Override
    public boolean isReady() {
        return lifeline.isUp()
                && channel != null
                && channel.isActive()
                && channel.isWritable()
                && requireNonNull(outbox).hasRoom();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        requireNonNull(outbox).send(requireNonNull(channel), payload, ticket);
    }

    @Override
    public void flush() {
        if (lifeline.isUp()) {
            requireNonNull(channel).flush();
        }
    }

    @Override
    public void close() {
        Channel open = channel;
        boolean wasUp = lifeline.isUp();
        if (lifeline.hasEnded()) {
            return;
        }
        lifeline.end();
        if (open != null && wasUp && open.isActive()) {
            closeWith(open, new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
        } else if (attempt != null) {
            attempt.abandon();
        }
    }

    /** The server is to close the connection, and gets a moment for that. */
    private void closeWith(Channel connection, CloseWebSocketFrame frame) {
        connection.writeAndFlush(frame);
        dialer.loop().schedule(() -> connection.close(), CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private final class Session extends Attempt {
        private final WebSocketClientHandshaker handshaker;
        private @Nullable Script script;
        private @Nullable StompFrames stomp;
        private @Nullable StompHeartBeats heartBeats;

        Session(WebSocketClientHandshaker handshaker) {
            super(dialer, lifeline);
            this.handshaker = handshaker;
        }

        @Override
        void connected(Channel connection) {
            channel = connection;
            handshaker.handshake(connection).addListener(written -> {
                if (!written.isSuccess()) {
                    end(dialer.describe(written.cause()));
                }
            });
        }

        @Override
        String awaited() {
            return script == null ? " while the client waited for the WebSocket upgrade" : script.awaited();
        }

        @Override
        void read(ChannelHandlerContext context, Object message) {
            if (message instanceof TextWebSocketFrame || message instanceof BinaryWebSocketFrame) {
                ByteBuf content = ((WebSocketFrame) message).content();
                unframe(Dialer.bytesOf(content), 0, content.readableBytes());
            } else if (message instanceof PingWebSocketFrame ping) {
                context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
            } else if (message instanceof CloseWebSocketFrame close) {
                closedBy(close, context.channel());
            } else if (message instanceof FullHttpResponse response) {
                upgrade(context, response);
            }
        }

        private void closedBy(CloseWebSocketFrame close, Channel connection) {
            if (lifeline.hasEnded()) {
                abandon(); // It answers the client's own.
                return;
            }
            conclude();
            boolean empty = close.statusCode() < 0;
            String reason = close.reasonText().isEmpty() ? "" : " (" + dialer.quote(close.reasonText()) + ")";
            closeWith(connection, empty ? new CloseWebSocketFrame() : new CloseWebSocketFrame(close.statusCode(), ""));
            lifeline.lost("the server closed the WebSocket with code " + Transcript.codeOf(close) + reason + awaited());
        }

        private void upgrade(ChannelHandlerContext context, FullHttpResponse response) {
            dialer.cookies().take(endpoint, response.headers());
            if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                end(dialer.refusal(response.status(), response.content()) + advice(response));
                return;
            }
            Channel connection = context.channel();
            ChannelPipeline pipeline = context.pipeline();
            InputBudget budget = dialer.site().budget;
            handshaker.finishHandshake(connection, response);
            pipeline.remove(Responses.class);
            pipeline.remove(WholeResponses.class);
            PlainFrames frames =
                    new PlainFrames(budget, dialer.transcript() == null && !socket.sockJs() ? this::unframe : null);
            pipeline.addBefore(pipeline.context(WebSocketFrameDecoder.class).name(), null, frames);
            pipeline.addBefore(context.name(), null, new WebSocketMessages(budget, inflater(context, response)));
            if (socket.stomp()) {
                stomp = new StompFrames(budget, this::take);
                heartBeats = new StompHeartBeats(dialer, connection, frames::heardSinceLastAsked, this::end);
            }
            if (socket.sockJs()) {
                pipeline.addBefore(context.name(), null, new SockJsFrames(() -> greet(connection)));
            } else {
                greet(connection);
            }
        }

        private String advice(FullHttpResponse refusal) {
            int status = refusal.status().code();
            if (Redirects.isRedirect(refusal)) {
                String place = refusal.headers().get(HttpHeaderNames.LOCATION).split("\\?", 2)[0];
                return "; it redirects to " + dialer.quote(place)
                        + ", and a browser follows no redirect of a WebSocket";
            }
            if (status / 100 == 2) {
                String type = Dialer.mediaType(refusal);
                return (type.isEmpty() ? "" : " with " + dialer.quote(type)) + ", and not with a WebSocket upgrade";
            }
            // A SockJS endpoint answers a plain upgrade with 400.
            return status == 400
                            && !socket.sockJs()
                            && String.valueOf(socket.subprotocol()).contains("stomp")
                    ? "; if the endpoint uses SockJS, write sockjs for ws"
                    : "";
        }

        private @Nullable MessageInflater inflater(ChannelHandlerContext context, FullHttpResponse response) {
            Wiring wiring = dialer.terms().wiring();
            if (!wiring.compresses()) {
                return null;
            }
            dialer.site().agreements().note(Deflation.accept(wiring.compression(), response.headers(), context));
            return new MessageInflater(wiring.compression() == Wiring.Compression.STREAM);
        }

        private void greet(Channel connection) {
            script = new Script(dialer, socket, variables, connection);
            script.start();
            if (!script.isOpening()) {
                begin();
            }
        }

        private void begin() {
            established();
            if (outbox != null) {
                outbox.receipts.senderReady();
            }
        }

        private void unframe(byte[] bytes, int from, int to) {
            if (stomp == null) {
                take(bytes, from, to);
            } else if (!isOver()) {
                stomp.feed(bytes, from, to);
            }
        }

        private void take(byte[] bytes, int from, int to) {
            if (isOver()) {
                return;
            }
            int messages = inbox == null ? 0 : inbox.receive(bytes, from, to);
            if (bookmark != null) {
                bookmark.readFrame(bytes, from, to, messages);
            }
            if (messages == 0 && inbox != null) {
                gaps.announce(bytes, from, to, inbox);
            }
            if ((messages == 0 && socket.error() != null)
                    || (script != null && script.hearsAll())
                    || (outbox != null && outbox.awaitsAnswers())) {
                converse(new String(bytes, from, to - from, UTF_8));
            }
        }

        private void converse(String text) {
            if (socket.error() != null && socket.error().matcher(text).find()) {
                end("the server sent " + dialer.quote(text) + awaited());
                return;
            }
            if (outbox != null) {
                outbox.hear(text);
            }
            if (script != null) {
                boolean wasOpening = script.isOpening();
                if (wasOpening && heartBeats != null && text.startsWith("CONNECTED")) {
                    heartBeats.start(script.lastSent(), text);
                    heartBeats = null;
                }
                script.hear(text);
                if (wasOpening && !script.isOpening()) {
                    begin();
                }
            }
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext context) {
            if (stomp != null) {
                stomp.release();
            }
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            if (outbox != null && isReady()) {
                // Writability changes in the middle of a flush, where a second flush would be ignored.
                context.executor().execute(outbox.receipts::senderReady);
            }
        }
    }
}
