package dev.pushbench.server.webtransport;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** QUIC's integers of 1, 2, 4 or 8 bytes, whose first two bits give the length. */
final class VarInts {

    static final long UNFINISHED = -1;

    private VarInts() {}

    /** Reads nothing if the number is {@link #UNFINISHED}. */
    static long read(ByteBuf in) {
        int length = in.isReadable() ? 1 << (in.getUnsignedByte(in.readerIndex()) >> 6) : 1;
        if (in.readableBytes() < length) {
            return UNFINISHED;
        }
        long value = in.readByte() & 0x3f;
        for (int i = 1; i < length; i++) {
            value = (value << 8) | in.readUnsignedByte();
        }
        return value;
    }

    static byte[] bytesOf(long... values) {
        ByteBuffer out = ByteBuffer.allocate(values.length * Long.BYTES);
        for (long value : values) {
            if (value < 1 << 6) {
                out.put((byte) value);
            } else if (value < 1 << 14) {
                out.putShort((short) (value | 0x4000));
            } else if (value < 1 << 30) {
                out.putInt((int) value | 0x8000_0000);
            } else {
                out.putLong(value | 0xc000_0000_0000_0000L);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }
}
