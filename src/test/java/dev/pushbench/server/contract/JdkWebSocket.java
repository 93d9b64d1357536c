package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** The JDK's WebSocket client, which checks the framing strictly and answers pings; Netty's where it must compress. */
final class JdkWebSocket extends Subscriber implements WebSocket.Listener {
    final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
    final AtomicInteger pings = new AtomicInteger();

    private final BlockingQueue<String> texts = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();
    private final Consumer<String> sender;
    private final Runnable abort;

    JdkWebSocket(Service service, String path) {
        URI uri = URI.create(service.uri(path).toString().replaceFirst("http", "ws"));
        if (service.wiring.compresses()) {
            Channel channel = new DeflatingSocket(service, uri, this).channel;
            sender = text -> channel.writeAndFlush(new TextWebSocketFrame(text)).syncUninterruptibly();
            abort = channel::close;
        } else {
            WebSocket socket =
                    service.http.newWebSocketBuilder().buildAsync(uri, this).join();
            sender = text -> socket.sendText(text, true).join();
            abort = socket::abort;
        }
    }

    void send(String text) {
        sender.accept(text);
    }

    @Override
    JsonNode next() throws IOException {
        try {
            String text = texts.poll(Service.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(text).as("the next frame; close: %s", closeCode).isNotNull();
            return Service.json(text);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    void heard(CharSequence data, boolean last) {
        partial.append(data);
        if (last) {
            texts.add(partial.toString());
            partial.setLength(0);
        }
    }

    @Override
    public CompletionStage<?> onText(WebSocket webSocket, CharSequence data, boolean last) {
        heard(data, last);
        return WebSocket.Listener.super.onText(webSocket, data, last);
    }

    @Override
    public CompletionStage<?> onPing(WebSocket webSocket, ByteBuffer message) {
        pings.incrementAndGet();
        return WebSocket.Listener.super.onPing(webSocket, message);
    }

    @Override
    public CompletionStage<?> onClose(WebSocket webSocket, int code, String reason) {
        closeCode.complete(code);
        return WebSocket.Listener.super.onClose(webSocket, code, reason);
    }

    @Override
    public void onError(WebSocket webSocket, Throwable error) {
        closeCode.completeExceptionally(error);
    }

    @Override
    public void close() {
        abort.run();
    }
}
