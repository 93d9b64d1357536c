package dev.pushbench.server.webtransport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.topic.CapacityException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import org.jspecify.annotations.Nullable;

/** Gathers the messages of one of the client's streams, within the limit on their size and the memory budget. */
abstract class StreamInput extends SimpleChannelInboundHandler<ByteBuf> {

    final Inbox inbox;
    private final int mostBytes;
    private @Nullable Upload unfinished;

    StreamInput(Inbox inbox, int mostBytes) {
        this.inbox = inbox;
        this.mostBytes = mostBytes;
    }

    abstract void onWhole(byte[] bytes);

    /** Adds to the message under way, or begins one. */
    final void append(ByteBuf part) {
        if (inbox.hasEnded()) {
            return;
        }
        inbox.progressed(unfinished == null ? 1 : 0);
        if (unfinished == null) {
            unfinished = new Upload(inbox.account(), mostBytes);
        }
        if (part.readableBytes() > mostBytes - unfinished.length()) {
            discard();
            inbox.refuseTooLarge();
            return;
        }
        try {
            unfinished.append(part.nioBuffer());
        } catch (CapacityException full) {
            discard();
            inbox.refuseForNow(requireNonNull(full.getMessage()));
        }
    }

    /** The message under way is whole. If there is none, it is an empty one. */
    final void finish() {
        try {
            if (!inbox.hasEnded()) {
                onWhole(unfinished == null ? new byte[0] : unfinished.take());
            }
        } finally {
            discard();
        }
    }

    private void discard() {
        if (unfinished != null) {
            unfinished.close();
            unfinished = null;
            inbox.progressed(-1);
        }
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event instanceof ChannelInputShutdownEvent && ctx.channel().isActive()) {
            finish();
            ctx.close();
        }
    }

    /** What was unfinished when the client reset its stream is not a message. */
    @Override
    public final void channelInactive(ChannelHandlerContext ctx) {
        discard();
    }
}
