package dev.pushbench.lab.client.http;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.compression.Brotli;
import io.netty.handler.codec.compression.BrotliDecompressor;
import io.netty.handler.codec.compression.DecompressionException;
import io.netty.handler.codec.compression.Decompressor;
import io.netty.handler.codec.compression.JdkZlibDecompressor;
import io.netty.handler.codec.compression.ZlibWrapper;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Undoes the {@code Content-Encoding} of one response. It draws Netty's output a piece at a time, because Netty's own
 * handler cannot be stopped amid a few bytes that expand to gigabytes.
 */
final class ContentDecoder {
    private static final int MOST_CODINGS = 4;

    /** In the order in which they are undone. */
    private final List<Decompressor> stages = new ArrayList<>(1);

    private final InputBudget budget;
    private final ChannelHandlerContext context;
    private long expanded;
    private boolean closed;

    private ContentDecoder(InputBudget budget, ChannelHandlerContext context) {
        this.budget = budget;
        this.context = context;
    }

    /** Null if there is nothing to undo. The content goes to the handler after the given one. */
    static @Nullable ContentDecoder of(HttpHeaders response, InputBudget budget, ChannelHandlerContext context) {
        if (!response.contains(HttpHeaderNames.CONTENT_ENCODING)) {
            return null;
        }
        List<Decompressor.AbstractDecompressorBuilder> codings =
                response.getAll(HttpHeaderNames.CONTENT_ENCODING).stream()
                        .flatMap(header ->
                                Stream.of(header.toLowerCase(Locale.ROOT).split(",", -1)))
                        .flatMap(name -> coding(name.strip()).stream())
                        .toList();
        if (codings.size() > MOST_CODINGS) {
            throw new LabException("the server's reply has more than " + MOST_CODINGS + " content codings");
        }
        ContentDecoder decoder = new ContentDecoder(budget, context);
        codings.forEach(coding -> decoder.stages.add(0, coding.build(context.alloc())));
        return codings.isEmpty() ? null : decoder;
    }

    /** Like a browser, it passes over a name that is no coding. */
    private static Optional<Decompressor.AbstractDecompressorBuilder> coding(String name) {
        if (name.equals("zstd") || (name.equals("br") && !Brotli.isAvailable())) {
            throw new LabException("the server's reply is encoded as " + name
                    + ", which the lab cannot decode; leave it out of Accept-Encoding");
        }
        return switch (name) {
            case "gzip", "x-gzip" ->
                Optional.of(
                        JdkZlibDecompressor.builder().wrapper(ZlibWrapper.GZIP).decompressConcatenated(true));
            case "deflate" -> Optional.of(JdkZlibDecompressor.builder().wrapper(ZlibWrapper.ZLIB_OR_NONE));
            case "br" -> Optional.of(BrotliDecompressor.builder());
            default -> Optional.empty();
        };
    }

    /** Takes over the buffer. */
    void decode(ByteBuf encoded) {
        expanded = 0;
        try {
            feed(0, encoded);
        } catch (DecompressionException e) {
            throw new LabException("the server's reply does not fit its Content-Encoding: " + LabException.describe(e));
        }
    }

    private void feed(int stage, ByteBuf bytes) {
        if (!bytes.isReadable() || isOver()) {
            bytes.release();
        } else if (stage == stages.size()) {
            context.fireChannelRead(new DefaultHttpContent(bytes));
        } else if (stages.get(stage).status() == Decompressor.Status.COMPLETE) {
            bytes.release();
        } else {
            Decompressor decompressor = stages.get(stage);
            decompressor.addInput(bytes);
            while (!isOver() && decompressor.status() == Decompressor.Status.NEED_OUTPUT) {
                budget.checkMessage(expanded);
                ByteBuf piece = decompressor.takeOutput();
                expanded += piece.readableBytes();
                feed(stage + 1, piece);
            }
        }
    }

    private boolean isOver() {
        return closed || !context.channel().isOpen();
    }

    void close() {
        closed = true;
        stages.forEach(Decompressor::close);
    }
}
