package dev.pushbench.lab.client.webtransport;

import io.netty.buffer.ByteBuf;

/** QUIC's integers of one to eight bytes (RFC 9000, section 16). An instance reads them as their bytes arrive. */
final class VarInt {
    static final long INCOMPLETE = -1;

    private long value;
    private int missing;

    /** Takes bytes up to the end of the next integer. */
    long read(ByteBuf bytes) {
        while (bytes.isReadable()) {
            int next = bytes.readUnsignedByte();
            if (missing == 0) {
                missing = 1 << (next >> 6);
                value = next & 0x3f;
            } else {
                value = value << 8 | next;
            }
            if (--missing == 0) {
                return value;
            }
        }
        return INCOMPLETE;
    }

    static ByteBuf write(ByteBuf out, long value) {
        if (value < 1 << 6) {
            return out.writeByte((int) value);
        }
        if (value < 1 << 14) {
            return out.writeShort((int) value | 0x4000);
        }
        return value < 1 << 30
                ? out.writeInt((int) value | 0x8000_0000)
                : out.writeLong(value | 0xc000_0000_0000_0000L);
    }
}
