package dev.pushbench.lab.client.websocket;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.DirectSocket;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual WebSocket frame, a small whole message, where it lies, and hands every other to Netty's decoder
 * behind it. A buffer and a frame object for each message would take a third of a busy generator's time.
 *
 * <p>That decoder holds a frame until it is whole, so what it has been handed is charged to the budget here.
 */
final class FastFrameReader extends ChannelInboundHandlerAdapter implements DirectSocket.Reader {
    private static final int LARGEST = 16 * 1024;
    private static final int FINAL = 0x80;
    private static final int MASKED = 0x80;
    private static final int TEXT = 1;
    private static final int BINARY = 2;
    private static final int CLOSE = 8;
    private static final int TWO_BYTE_LENGTH = 126;
    private static final int EIGHT_BYTE_LENGTH = 127;
    private static final byte[] NOTHING = {};

    /** Not that of {@link ThreadLocalBuffer#copyOf}, which a frame that is handed on would overwrite. */
    private static final ThreadLocalBuffer BUFFER = new ThreadLocalBuffer();

    private static final FastThreadLocal<ParsedChunk.Cache> CHUNKS = ParsedChunk.Cache.perThread();

    private final InputBudget budget;
    private final @Nullable MessageListener listener;
    private @Nullable ChannelHandlerContext added;
    private byte[] unfinished = NOTHING;
    private long bytesToHandOn;
    private long bytesHandedOn;
    private boolean amidFragments;
    private boolean closing;
    private boolean ended;
    private boolean heard;
    private boolean handedOn;

    /** Notes the frames of the present read, for as long as none has been handed on. */
    private @Nullable ParsedChunk noting;

    /** With no listener, it hands on every frame. */
    FastFrameReader(InputBudget budget, @Nullable MessageListener listener) {
        this.budget = budget;
        this.listener = listener;
    }

    boolean heardSinceLastAsked() {
        boolean any = heard;
        heard = false;
        return any;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        added = context;
        // Netty removes its HTTP codec in a task that is already waiting.
        context.executor().execute(() -> DirectSocket.attach(context, this));
    }

    @Override
    public int prefetch() {
        return listener == null ? 0 : listener.prefetch();
    }

    @Override
    public boolean readsDirectly() {
        return unfinished.length == 0 && bytesToHandOn == 0 && !ended && !closing;
    }

    @Override
    public void read(byte[] bytes, int length) {
        ChannelHandlerContext context = requireNonNull(added);
        heard = true;
        try {
            split(context, bytes, length);
        } catch (RuntimeException e) {
            ended = true;
            throw e;
        }
        channelReadComplete(context);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!(message instanceof ByteBuf in)) {
            context.fireChannelRead(message);
            return;
        }
        try {
            heard = true;
            if (bytesToHandOn > 0 && !ended) {
                int length = (int) Math.min(bytesToHandOn, in.readableBytes());
                charge(length);
                context.fireChannelRead(in.readRetainedSlice(length));
            }
            if (in.isReadable() && !ended && !closing) {
                int end = unfinished.length + in.readableBytes();
                byte[] bytes = BUFFER.atLeast(end);
                System.arraycopy(unfinished, 0, bytes, 0, unfinished.length);
                in.readBytes(bytes, unfinished.length, in.readableBytes());
                split(context, bytes, end);
            }
        } catch (RuntimeException e) {
            ended = true;
            throw e;
        } finally {
            in.release();
        }
    }

    /** Telling handlers that got nothing would only fetch them from memory. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (handedOn) {
            handedOn = false;
            context.fireChannelReadComplete();
        }
    }

    /** Notes that so many more bytes of the frame go to the decoder. */
    private void charge(int bytes) {
        handedOn = true;
        bytesToHandOn -= bytes;
        long held = bytesToHandOn == 0 ? 0 : bytesHandedOn + bytes;
        budget.resize(bytesHandedOn, held);
        bytesHandedOn = held;
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        budget.resize(bytesHandedOn, 0);
        bytesHandedOn = 0;
    }

    private void split(ChannelHandlerContext context, byte[] bytes, int end) {
        boolean standsAlone = listener != null && !amidFragments;
        ParsedChunk known = standsAlone ? CHUNKS.get().find(bytes, 0, end) : null;
        if (known == null) {
            parseAndNote(context, bytes, end, standsAlone);
        } else {
            known.replay(bytes, 0, requireNonNull(listener));
            unfinished = NOTHING;
        }
    }

    private void parseAndNote(ChannelHandlerContext context, byte[] bytes, int end, boolean standsAlone) {
        noting = standsAlone ? CHUNKS.get().begin(bytes, 0, end) : null;
        int at = 0;
        // Nothing counts after a close.
        while (end - at >= 2 && !closing) {
            int taken = frame(context, bytes, at, end);
            if (taken == 0) {
                break;
            }
            at += taken;
        }
        unfinished = at == end ? NOTHING : Arrays.copyOfRange(bytes, at, end);
        if (noting != null && at == end) {
            CHUNKS.get().keep(noting);
        }
    }

    /** Returns the number of bytes dealt with, which is none if more are needed. */
    private int frame(ChannelHandlerContext context, byte[] bytes, int at, int end) {
        int kind = bytes[at] & 0xFF;
        boolean masked = (bytes[at + 1] & MASKED) != 0;
        int shortLength = bytes[at + 1] & 0x7F;
        int lengthBytes = shortLength == TWO_BYTE_LENGTH ? 2 : shortLength == EIGHT_BYTE_LENGTH ? 8 : 0;
        int header = 2 + lengthBytes + (masked ? 4 : 0);
        if (end - at < header) {
            return 0;
        }
        long length = lengthBytes == 0 ? shortLength : 0;
        for (int i = 0; i < lengthBytes; i++) {
            length = (length << 8) | (bytes[at + 2 + i] & 0xFF);
        }
        boolean small = lengthBytes == 0 || (lengthBytes == 2 && length >= TWO_BYTE_LENGTH && length <= LARGEST);
        if (listener == null
                || !small
                || masked
                || amidFragments
                || (kind != (FINAL | TEXT) && kind != (FINAL | BINARY))) {
            budget.checkMessage(length < 0 ? Long.MAX_VALUE : length);
            return handOn(context, bytes, at, end, header + length);
        }
        if (end - at < header + length) {
            return 0;
        }
        if (noting != null && !noting.addMessage(at + header, at + header + (int) length)) {
            noting = null;
        }
        listener.message(bytes, at + header, at + header + (int) length);
        return header + (int) length;
    }

    private int handOn(ChannelHandlerContext context, byte[] bytes, int at, int end, long frameBytes) {
        noting = null;
        int opcode = bytes[at] & 0x0F;
        if (opcode < CLOSE) {
            amidFragments = (bytes[at] & FINAL) == 0;
        }
        int length = (int) Math.min(frameBytes, end - at);
        bytesToHandOn = frameBytes;
        charge(length);
        closing |= opcode == CLOSE;
        context.fireChannelRead(context.alloc().buffer(length).writeBytes(bytes, at, length));
        return length;
    }
}
