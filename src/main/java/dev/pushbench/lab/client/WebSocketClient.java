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
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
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
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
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
        channel = newAttempt()
                .dial(endpoint, new HttpObjectAggregator(1 << 20), new WebSocketFrameAggregator(Dialer.LARGEST_INPUT));
    }

    Attempt newAttempt() {
        HttpHeaders headers = new DefaultHttpHeaders();
        endpoint.headers.forEach(headers::set);
        dialer.cookies().addTo(endpoint, headers);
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
                Dialer.LARGEST_INPUT,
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
            open.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
            dialer.loop().schedule(() -> open.close(), CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } else if (open != null) {
            open.close();
        }
    }

    private final class Session extends Attempt {
        private final WebSocketClientHandshaker handshaker;
        private @Nullable Script script;

        Session(WebSocketClientHandshaker handshaker) {
            super(dialer, lifeline);
            this.handshaker = handshaker;
        }

        @Override
        void connected(Channel connection) {
            handshaker.handshake(connection).addListener(written -> {
                if (!written.isSuccess()) {
                    end(connection, dialer.describe(written.cause()));
                }
            });
        }

        @Override
        String awaited() {
            return script == null ? " while the client waited for the WebSocket upgrade" : script.awaited();
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (message instanceof TextWebSocketFrame || message instanceof BinaryWebSocketFrame) {
                ByteBuf content = ((WebSocketFrame) message).content();
                read(context.channel(), Dialer.bytesOf(content), 0, content.readableBytes());
            } else if (message instanceof PingWebSocketFrame ping) {
                context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
            } else if (message instanceof CloseWebSocketFrame close) {
                String reason = close.reasonText().isEmpty() ? "" : " (" + dialer.quote(close.reasonText()) + ")";
                end(
                        context.channel(),
                        "the server closed the WebSocket with code " + close.statusCode() + reason + awaited());
            } else if (message instanceof FullHttpResponse response) {
                upgrade(context.channel(), response);
            }
        }

        private void upgrade(Channel connection, FullHttpResponse response) {
            dialer.cookies().take(endpoint, response.headers());
            if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                // A SockJS endpoint answers a plain upgrade with 400.
                boolean maybeSockJs = response.status().code() == 400
                        && !socket.sockJs()
                        && String.valueOf(socket.subprotocol()).contains("stomp");
                end(
                        connection,
                        dialer.refusal(response.status(), response.content())
                                + (maybeSockJs ? "; if the endpoint uses SockJS, write sockjs for ws" : ""));
                return;
            }
            handshaker.finishHandshake(connection, response);
            if (dialer.transcript() == null && !socket.sockJs()) {
                String decoder = connection
                        .pipeline()
                        .context(WebSocketFrameDecoder.class)
                        .name();
                connection
                        .pipeline()
                        .addBefore(
                                decoder, null, new PlainFrames((bytes, from, to) -> read(connection, bytes, from, to)));
            }
            Wiring wiring = dialer.terms().wiring();
            if (wiring.compresses()) {
                String agreed = Deflation.accept(
                        wiring.compression(),
                        response.headers(),
                        connection.pipeline().context(this));
                dialer.site().agreements().note(agreed);
            }
            if (socket.sockJs()) {
                ChannelPipeline pipeline = connection.pipeline();
                pipeline.addBefore(pipeline.context(this).name(), null, new SockJsFrames(() -> greet(connection)));
            } else {
                greet(connection);
            }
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

        private void read(Channel connection, byte[] bytes, int from, int to) {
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
                converse(connection, new String(bytes, from, to - from, UTF_8));
            }
        }

        private void converse(Channel connection, String text) {
            if (socket.error() != null && socket.error().matcher(text).find()) {
                end(connection, "the server sent " + dialer.quote(text) + awaited());
                return;
            }
            if (outbox != null) {
                outbox.hear(text);
            }
            if (script != null) {
                boolean wasOpening = script.isOpening();
                script.hear(text);
                if (wasOpening && !script.isOpening()) {
                    begin();
                }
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
