package dev.pushbench.lab.client.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.Optional;

/** Reads the capsules on a session's CONNECT stream (RFC 9297), of which only the one that closes it matters. */
final class Capsules {
    private static final long CLOSE_SESSION = 0x2843;
    private static final int CODE_BYTES = 4;
    private static final int LONGEST_REASON = 1024;

    private final VarInt integers = new VarInt();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private long type = VarInt.INCOMPLETE;
    private long left = VarInt.INCOMPLETE;

    record Close(long code, String reason) {}

    /** Takes the next bytes of the stream. */
    Optional<Close> read(ByteBuf bytes) {
        while (bytes.isReadable()) {
            if (type == VarInt.INCOMPLETE) {
                type = integers.read(bytes);
                continue;
            }
            if (left == VarInt.INCOMPLETE) {
                left = integers.read(bytes);
            } else {
                take(bytes.readSlice((int) Math.min(left, bytes.readableBytes())));
            }
            if (left == 0) {
                if (type == CLOSE_SESSION) {
                    return Optional.of(close());
                }
                type = VarInt.INCOMPLETE;
                left = VarInt.INCOMPLETE;
            }
        }
        return Optional.empty();
    }

    private void take(ByteBuf part) {
        left -= part.readableBytes();
        if (type == CLOSE_SESSION) {
            int kept = Math.min(part.readableBytes(), CODE_BYTES + LONGEST_REASON - body.size());
            body.writeBytes(ByteBufUtil.getBytes(part, part.readerIndex(), kept));
        }
    }

    private Close close() {
        ByteBuf close = Unpooled.wrappedBuffer(body.toByteArray());
        return close.readableBytes() < CODE_BYTES
                ? new Close(0, "")
                : new Close(close.readUnsignedInt(), close.toString(UTF_8));
    }
}
