package dev.pushbench.server.webtransport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;

/** Reads a one-way stream, all of which is one message. */
final class MessageReader extends StreamInput {

    MessageReader(Inbox inbox) {
        super(inbox, inbox.maxBytes());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, ByteBuf part) {
        append(part);
    }

    @Override
    void onWhole(byte[] message) {
        inbox.onMessage(message);
    }
}
