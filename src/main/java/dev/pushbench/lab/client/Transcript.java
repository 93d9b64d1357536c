package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.targetfile.FramingRegistry;
import dev.pushbench.lab.targetfile.Secrets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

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
    private boolean stopped;

    /** Where clients save values, nothing is printed until the end, since a reply is seen before it is known as a secret. */
    private final List<Line> held = new ArrayList<>();

    /** Those that carry an event stream, whose chunks each have a line. */
    private final Set<Channel> streaming = new HashSet<>();

    private final Map<Channel, String> subprotocols = new HashMap<>();

    /** The channel is set for a body that more chunks may follow, so that a value which spans two is still hidden. */
    private record Line(
            String direction, StringBuilder text, @Nullable Channel bodyOf) {}

    public Transcript(Secrets secrets, Consumer<String> out) {
        this.secrets = secrets;
        this.out = out;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        show("< ", context.channel(), message);
        context.fireChannelRead(message);
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        show("> ", context.channel(), message);
        context.write(message, promise);
    }

    /** For a client with no pipeline of HTTP: a request, or a holder of bytes. */
    @API(status = INTERNAL)
    public void sent(Channel channel, Object message) {
        show("> ", channel, message);
    }

    /** As {@link #sent}. */
    @API(status = INTERNAL)
    public void received(Channel channel, Object message) {
        show("< ", channel, message);
    }

    /** Prints what it has held back, and then nothing more. */
    public synchronized void stop() {
        held.forEach(this::printNow);
        held.clear();
        stopped = true;
    }

    /** A line about a step. It starts the count of lines anew, so that a long login does not crowd out the rest. */
    synchronized void note(String text) {
        if (!stopped) {
            lines = 0;
            print("* ", text);
        }
    }

    private synchronized void show(String direction, Channel channel, Object message) {
        if (stopped || lines > MOST_LINES) {
            return;
        }
        if (message instanceof HttpRequest request) {
            print(direction, request.method() + " " + request.uri());
        } else if (message instanceof HttpResponse response) {
            print(direction, response.status().toString());
            subprotocols.put(channel, response.headers().get(HttpHeaderNames.SEC_WEBSOCKET_PROTOCOL, ""));
            if (Responses.mediaType(response).equals("text/event-stream")) {
                streaming.add(channel);
            }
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
            String text = content.toString(content.readerIndex(), Math.min(content.readableBytes(), MOST_READ), UTF_8);
            boolean isChunk = message instanceof HttpContent && !(message instanceof HttpMessage);
            if (message instanceof BinaryWebSocketFrame) {
                text = inWords(subprotocols.getOrDefault(channel, ""), content).orElse(text);
            }
            print(direction, text, isChunk && !streaming.contains(channel) ? channel : null);
        }
    }

    private Optional<String> inWords(String subprotocol, ByteBuf frame) {
        byte[] bytes = ByteBufUtil.getBytes(frame, frame.readerIndex(), Math.min(frame.readableBytes(), MOST_READ));
        return FramingRegistry.names().stream()
                .flatMap(name -> FramingRegistry.named(name).describe(subprotocol, bytes, secrets::hide).stream())
                .findFirst();
    }

    /** RFC 6455 has a code of its own for a frame with none. */
    @API(status = INTERNAL)
    public static int codeOf(CloseWebSocketFrame close) {
        return close.statusCode() < 0 ? WebSocketCloseStatus.EMPTY.code() : close.statusCode();
    }

    private void print(String direction, String text) {
        print(direction, text, null);
    }

    private void print(String direction, String text, @Nullable Channel bodyOf) {
        Line last = held.isEmpty() ? null : held.get(held.size() - 1);
        if (last != null && bodyOf != null && bodyOf.equals(last.bodyOf)) {
            last.text.append(last.text.length() < MOST_READ ? text : "");
        } else if (lines++ <= MOST_LINES) {
            Line line = lines > MOST_LINES
                    ? new Line("", new StringBuilder("... and more"), null)
                    : new Line(direction, new StringBuilder(text), bodyOf);
            if (secrets.mayGrow()) {
                held.add(line);
            } else {
                printNow(line);
            }
        }
    }

    private void printNow(Line line) {
        String text = secrets.hide(line.text.toString())
                .replace("\r", "\\r")
                .replace("\n", "\\n")
                .replace("\0", "\\0")
                .replaceAll("\\p{Cc}", " ");
        out.accept(line.direction + (text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE) + "..." : text));
    }
}
