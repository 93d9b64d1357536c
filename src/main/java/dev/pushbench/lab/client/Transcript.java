package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.Secrets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.util.Locale;
import java.util.function.Consumer;
import org.apiguardian.api.API;

/** Prints what a client sends and receives, with secrets hidden. */
@ChannelHandler.Sharable
public final class Transcript extends ChannelDuplexHandler {
    private static final int MOST_LINES = 120;
    private static final int LONGEST_LINE = 300;

    /** Far more than is shown, so that no secret that begins there is cut before it is hidden. */
    private static final int MOST_READ = 1 << 20;

    private final Secrets secrets;
    private final Consumer<String> out;
    private int lines;

    public Transcript(Secrets secrets, Consumer<String> out) {
        this.secrets = secrets;
        this.out = out;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        show("< ", message);
        context.fireChannelRead(message);
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        show("> ", message);
        context.write(message, promise);
    }

    /** Prints nothing more. */
    public synchronized void stop() {
        lines = MOST_LINES + 1;
    }

    private synchronized void show(String direction, Object message) {
        if (lines > MOST_LINES) {
            return;
        }
        if (message instanceof HttpRequest request) {
            print(direction, request.method() + " " + request.uri());
        } else if (message instanceof HttpResponse response) {
            print(direction, response.status().toString());
        }
        if (message instanceof HttpMessage http) {
            http.headers().forEach(header -> {
                String name = header.getKey().toLowerCase(Locale.ROOT);
                String value = new String(header.getValue().getBytes(ISO_8859_1), UTF_8);
                if (!name.matches("sec-websocket-(key|accept|version)|upgrade|connection|date|content-length")) {
                    print(direction + "  ", name + ": " + (Secrets.isTelling(name) ? "***" : value));
                }
            });
        }
        if (message instanceof CloseWebSocketFrame close) {
            print(direction, "close " + codeOf(close) + " " + close.reasonText());
        } else if (message instanceof ByteBufHolder holder && holder.content().isReadable()) {
            ByteBuf content = holder.content();
            print(
                    direction,
                    content.toString(content.readerIndex(), Math.min(content.readableBytes(), MOST_READ), UTF_8));
        }
    }

    /** RFC 6455 has a code of its own for a frame with none. */
    @API(status = INTERNAL)
    public static int codeOf(CloseWebSocketFrame close) {
        return close.statusCode() < 0 ? WebSocketCloseStatus.EMPTY.code() : close.statusCode();
    }

    private void print(String direction, String text) {
        String line = secrets.hide(text)
                .replace("\r", "\\r")
                .replace("\n", "\\n")
                .replace("\0", "\\0")
                .replaceAll("\\p{Cc}", " ");
        if (lines < MOST_LINES) {
            out.accept(direction + (line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line));
        } else if (lines == MOST_LINES) {
            out.accept("... and more");
        }
        lines++;
    }
}
