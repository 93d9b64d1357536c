package dev.pushbench.lab.client.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.framing.ClientFramings;
import dev.pushbench.lab.client.framing.FrameChannel;
import dev.pushbench.lab.client.framing.FrameListener;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.FramingStack;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Redirects;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.http.WholeResponses;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.client.session.ConnectionAttempt;
import dev.pushbench.lab.client.session.CursorTracker;
import dev.pushbench.lab.client.session.GapDetector;
import dev.pushbench.lab.client.session.Reconnector;
import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.lab.targetfile.Protocol;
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
import io.netty.util.concurrent.Future;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A WebSocket that receives, sends, or both. */
final class WebSocketClient implements Sender {
    private static final long CLOSE_WAIT_MILLIS = 1000;

    private final HttpConnector connector;
    private final Requests requests;
    private final ErrorText errors;
    private final Wiring wiring;
    private final Protocol.Socket socket;
    private final Login login;
    private final RouteEndpoint route;
    private final Reconnector reconnector;
    private final GapDetector gaps;
    private final ClientFramings layers;
    private final @Nullable CursorTracker cursor;
    private final @Nullable Inbox inbox;
    private final @Nullable Outbox outbox;
    private @Nullable Session attempt;
    private @Nullable Channel channel;

    WebSocketClient(ClientContext client, Protocol.Socket socket, @Nullable Inbox inbox, @Nullable Outbox outbox) {
        this.connector = client.connector();
        this.requests = client.requests();
        this.errors = client.errors();
        this.wiring = client.options().wiring();
        this.socket = socket;
        this.login = client.login();
        this.inbox = inbox;
        this.outbox = outbox;
        this.route = requests.endpoints().overHttp1(socket.route(), login);
        this.reconnector = new Reconnector(client, this::dial, this::broke);
        this.layers = outbox == null
                ? new ClientFramings(client, socket, null, null)
                : new ClientFramings(client, socket, outbox.outlet, outbox.receipts);
        this.gaps = new GapDetector(client.protocol().gap());
        this.cursor = socket.cursor() == null ? null : new CursorTracker(socket.cursor());
    }

    @Override
    public CompletableFuture<Void> open() {
        return reconnector.open();
    }

    private void dial() {
        attempt = newAttempt();
        attempt.dial(attempt.endpoint, new WholeResponses(connector.budget()));
    }

    Session newAttempt() {
        Endpoint endpoint = route.get();
        HttpHeaders headers = new DefaultHttpHeaders();
        requests.addHeaders(endpoint, true, headers);

        if (wiring.compresses()) {
            PerMessageDeflate.offer(wiring.compression(), headers);
        }
        String path = cursor == null ? endpoint.pathAndQuery : cursor.addTo(endpoint.pathAndQuery, headers);
        path = layers.path(path);
        URI url = URI.create((endpoint.isEncrypted() ? "wss://" : "ws://") + endpoint.authority + path);
        return new Session(
                endpoint,
                WebSocketClientHandshakerFactory.newHandshaker(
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
            layers.broke(cause);
            outbox.broke(cause);
        }
    }

    @Override
    public boolean isReady() {
        return reconnector.isUp()
                && channel != null
                && channel.isActive()
                && channel.isWritable()
                && layers.haveRoom()
                && requireNonNull(outbox).hasRoom();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        ByteBuf body = requireNonNull(outbox).envelop(payload, ticket);
        if (body == null) {
            return;
        }
        WebSocketFrame frame = frame(requireNonNull(attempt).framings.publish(body, ticket), outbox.binary);
        if (layers.acknowledge()) {
            requireNonNull(channel).write(frame);
        } else {
            outbox.send(requireNonNull(channel), frame, ticket);
        }
    }

    private WebSocketFrame frame(ByteBuf content, boolean binary) {
        return binary || socket.binary() || layers.areBinary()
                ? new BinaryWebSocketFrame(content)
                : new TextWebSocketFrame(content);
    }

    @Override
    public void flush() {
        if (reconnector.isUp()) {
            requireNonNull(channel).flush();
        }
    }

    @Override
    public void close() {
        Channel open = channel;
        boolean wasUp = reconnector.isUp();
        if (reconnector.hasEnded()) {
            return;
        }
        reconnector.end();
        if (open != null && wasUp && open.isActive()) {
            requireNonNull(attempt).framings.leave();
            closeWith(open, new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
        } else if (attempt != null) {
            attempt.abandon();
        }
    }

    /** The server is to close the connection, and gets a moment for that. */
    private void closeWith(Channel connection, CloseWebSocketFrame frame) {
        connection.writeAndFlush(frame);
        connection.eventLoop().schedule(() -> connection.close(), CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    final class Session extends ConnectionAttempt implements FrameChannel, FrameListener {
        private final Endpoint endpoint;
        private final WebSocketClientHandshaker handshaker;
        private final FramingStack framings;
        private final MessageListener inbound;
        private @Nullable Channel connection;
        private @Nullable FastFrameReader reader;
        private @Nullable SessionScript script;

        private Session(Endpoint endpoint, WebSocketClientHandshaker handshaker) {
            super(connector, errors, reconnector);
            this.endpoint = endpoint;
            this.handshaker = handshaker;
            this.framings = layers.connect(new FramingContext(connector.budget(), this, this, this::greet));
            this.inbound = framings.inbound();
        }

        @Override
        protected void connected(Channel connection) {
            this.connection = connection;
            channel = connection;
            handshaker.handshake(connection).addListener(written -> {
                if (!written.isSuccess()) {
                    end(errors.describe(written.cause()));
                }
            });
        }

        @Override
        protected String awaited() {
            if (reader == null) {
                return " while the client waited for the WebSocket upgrade";
            }
            return script == null ? framings.awaited() : script.awaited();
        }

        @Override
        protected void read(ChannelHandlerContext context, Object message) {
            if (message instanceof TextWebSocketFrame || message instanceof BinaryWebSocketFrame) {
                ByteBuf content = ((WebSocketFrame) message).content();
                inbound.message(ThreadLocalBuffer.copyOf(content), 0, content.readableBytes());
            } else if (message instanceof PingWebSocketFrame ping) {
                context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
            } else if (message instanceof CloseWebSocketFrame close) {
                closedBy(close, context.channel());
            } else if (message instanceof FullHttpResponse response) {
                upgrade(context, response);
            }
        }

        private void closedBy(CloseWebSocketFrame close, Channel connection) {
            if (reconnector.hasEnded()) {
                abandon(); // It answers the client's own.
                return;
            }
            conclude();
            boolean empty = close.statusCode() < 0;
            String reason = close.reasonText().isEmpty() ? "" : " (" + errors.quote(close.reasonText()) + ")";
            closeWith(connection, empty ? new CloseWebSocketFrame() : new CloseWebSocketFrame(close.statusCode(), ""));
            reconnector.lost(
                    "the server closed the WebSocket with code " + Transcript.codeOf(close) + reason + awaited());
        }

        private void upgrade(ChannelHandlerContext context, FullHttpResponse response) {
            requests.takeCookies(endpoint, response.headers());
            if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                end(errors.refusal(response.status(), response.content()) + advice(response));
                return;
            }
            ChannelPipeline pipeline = context.pipeline();
            InputBudget budget = connector.budget();
            handshaker.finishHandshake(context.channel(), response);
            pipeline.remove(Responses.class);
            pipeline.remove(WholeResponses.class);
            reader = new FastFrameReader(budget, connector.hasTranscript() ? null : inbound);
            pipeline.addBefore(pipeline.context(WebSocketFrameDecoder.class).name(), null, reader);
            pipeline.addBefore(context.name(), null, new WebSocketMessages(budget, inflater(context, response)));
            framings.start();
        }

        private String advice(FullHttpResponse refusal) {
            int status = refusal.status().code();
            if (Redirects.isRedirect(refusal)) {
                String place = refusal.headers().get(HttpHeaderNames.LOCATION).split("\\?", 2)[0];
                return "; it redirects to " + errors.quote(place)
                        + ", and a browser follows no redirect of a WebSocket";
            }
            if (status / 100 == 2) {
                String type = Responses.mediaType(refusal);
                return (type.isEmpty() ? "" : " with " + errors.quote(type)) + ", and not with a WebSocket upgrade";
            }
            return ClientFramings.hint(status, socket).map(hint -> "; " + hint).orElse("");
        }

        private @Nullable MessageInflater inflater(ChannelHandlerContext context, FullHttpResponse response) {

            if (!wiring.compresses()) {
                return null;
            }
            connector
                    .sockets()
                    .handshakes()
                    .note(PerMessageDeflate.accept(wiring.compression(), response.headers(), context));
            return new MessageInflater(wiring.compression() == Wiring.Compression.STREAM);
        }

        private void greet() {
            if (isOver()) {
                return;
            }
            script = new SessionScript(errors, socket, login, framings.top());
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

        @Override
        public void send(ByteBuf frame) {
            requireNonNull(connection).writeAndFlush(frame(frame, false));
        }

        @Override
        public void sendBinary(ByteBuf frame) {
            requireNonNull(connection).writeAndFlush(frame(frame, true));
        }

        @Override
        public void every(Duration interval, Runnable task) {
            Channel open = requireNonNull(connection);
            long nanos = interval.toNanos();
            Future<?> timer = open.eventLoop().scheduleWithFixedDelay(task, nanos, nanos, TimeUnit.NANOSECONDS);
            open.closeFuture().addListener(closed -> timer.cancel(false));
        }

        @Override
        public boolean wasSilent() {
            NetworkLink link = connector.sockets().link();
            return !requireNonNull(reader).heardSinceLastAsked() && (link == null || !link.isStalled());
        }

        @Override
        public void fail(String cause) {
            end(cause);
        }

        @Override
        public void message(byte[] bytes, int from, int to, int bodyFrom, int bodyTo) {
            if (!isOver()) {
                match(bytes, from, to, inbox == null ? 0 : inbox.receive(bytes, bodyFrom, bodyTo));
            }
        }

        @Override
        public void control(byte[] bytes, int from, int to) {
            if (!isOver()) {
                match(bytes, from, to, 0);
            }
        }

        @Override
        public void gap(long missed) {
            if (!isOver() && inbox != null) {
                inbox.gap(missed);
            }
        }

        /** Holds the file's patterns against a frame that held so many messages. */
        private void match(byte[] bytes, int from, int to, int messages) {
            if (cursor != null) {
                cursor.readFrame(bytes, from, to, messages);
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
                end("the server sent " + errors.quote(text) + awaited());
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
        public void handlerRemoved(ChannelHandlerContext context) {
            framings.release();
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
