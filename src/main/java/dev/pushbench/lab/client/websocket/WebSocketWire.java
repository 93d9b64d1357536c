package dev.pushbench.lab.client.websocket;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Transcript;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.framing.ClientFramings;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Redirects;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.http.WholeResponses;
import dev.pushbench.lab.client.session.ConnectionAttempt;
import dev.pushbench.lab.client.wire.Wire;
import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One WebSocket. */
final class WebSocketWire extends ConnectionAttempt implements Wire {
    private static final long CLOSE_WAIT_MILLIS = 1000;

    private final HttpConnector connector;
    private final Requests requests;
    private final ErrorText errors;
    private final Wiring wiring;
    private final Protocol.Socket socket;
    private final Endpoint endpoint;
    private final Listener listener;
    private final MessageListener inbound;
    private final WebSocketClientHandshaker handshaker;
    private @Nullable Channel channel;
    private @Nullable FastFrameReader reader;
    private boolean leaving;

    private WebSocketWire(
            HttpConnector connector,
            Requests requests,
            Wiring wiring,
            Protocol.Socket socket,
            Endpoint endpoint,
            Listener listener) {
        super(connector, requests.errors(), listener);
        this.connector = connector;
        this.requests = requests;
        this.errors = requests.errors();
        this.wiring = wiring;
        this.socket = socket;
        this.endpoint = endpoint;
        this.listener = listener;
        this.inbound = listener.inbound();
        this.handshaker = newHandshaker();
    }

    static Factory wires(ClientContext client, Protocol.Socket socket, ClientFramings framings) {
        HttpConnector connector = client.connector();
        Requests requests = client.requests();
        Wiring wiring = client.options().wiring();
        RouteEndpoint route = requests.endpoints().overHttp1(socket.route(), client.variables());
        return listener -> new WebSocketWire(connector, requests, wiring, socket, route.get(), listener);
    }

    private WebSocketClientHandshaker newHandshaker() {
        HttpHeaders headers = new DefaultHttpHeaders();
        requests.addHeaders(endpoint, true, headers);
        if (wiring.compresses()) {
            PerMessageDeflate.offer(wiring.compression(), headers);
        }
        String path = listener.path(endpoint.pathAndQuery, headers);
        return WebSocketClientHandshakerFactory.newHandshaker(
                URI.create((endpoint.isEncrypted() ? "wss://" : "ws://") + endpoint.authority + path),
                WebSocketVersion.V13,
                socket.subprotocol(),
                wiring.compresses(),
                headers,
                InputBudget.LARGEST_MESSAGE,
                true,
                false,
                -1,
                false,
                false);
    }

    @Override
    public void dial() {
        dial(endpoint, new WholeResponses(connector.budget()));
    }

    @Override
    protected void connected(Channel connection) {
        channel = connection;
        handshaker.handshake(connection).addListener(written -> {
            if (!written.isSuccess()) {
                end(errors.describe(written.cause()));
            }
        });
    }

    @Override
    protected String awaited() {
        return reader == null ? " while the client waited for the WebSocket upgrade" : listener.awaited();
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
        if (leaving) {
            abandon(); // It answers the client's own.
            return;
        }
        conclude();
        boolean empty = close.statusCode() < 0;
        String reason = close.reasonText().isEmpty() ? "" : " (" + errors.quote(close.reasonText()) + ")";
        closeWith(connection, empty ? new CloseWebSocketFrame() : new CloseWebSocketFrame(close.statusCode(), ""));
        listener.lost("the server closed the WebSocket with code " + Transcript.codeOf(close) + reason + awaited());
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
        listener.opened();
    }

    private String advice(FullHttpResponse refusal) {
        int status = refusal.status().code();
        if (Redirects.isRedirect(refusal)) {
            String place = refusal.headers().get(HttpHeaderNames.LOCATION).split("\\?", 2)[0];
            return "; it redirects to " + errors.quote(place) + ", and a browser follows no redirect of a WebSocket";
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

    @Override
    public void establish() {
        established();
    }

    @Override
    public boolean isWritable() {
        return channel != null && channel.isActive() && channel.isWritable();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        listener.writable();
    }

    @Override
    public void write(ByteBuf frame, boolean binary, @Nullable Receipt receipt) {
        ChannelFuture writing =
                requireNonNull(channel).write(binary ? new BinaryWebSocketFrame(frame) : new TextWebSocketFrame(frame));
        if (receipt != null) {
            writing.addListener(written -> {
                if (written.isSuccess()) {
                    receipt.carried();
                }
            });
        }
    }

    @Override
    public void flush() {
        requireNonNull(channel).flush();
    }

    @Override
    public boolean wasSilent() {
        return !requireNonNull(reader).heardSinceLastAsked();
    }

    @Override
    public void leave() {
        leaving = true;
        if (channel != null && channel.isActive()) {
            closeWith(channel, new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
        } else {
            abandon();
        }
    }

    /** The server is to close the connection, and gets a moment for that. */
    private static void closeWith(Channel connection, CloseWebSocketFrame frame) {
        connection.writeAndFlush(frame);
        connection.eventLoop().schedule(() -> connection.close(), CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }
}
