package dev.pushbench.lab.client.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.Optional;

/** Any stream gives the same however it is cut, and the capsule that closes a session is found behind any other. */
public final class CapsulesFuzz {
    private CapsulesFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        assertThat(read(Unpooled.wrappedBuffer(input), 1)).isEqualTo(read(Unpooled.wrappedBuffer(input), input.length));

        ByteBuf stream = Unpooled.buffer();
        long unknownType = 0x29L * Integer.toUnsignedLong(Arrays.hashCode(input)) + 0x17;
        VarInt.write(VarInt.write(stream, unknownType), input.length).writeBytes(input);
        VarInt.write(VarInt.write(stream, 0x2843), 7).writeInt(-1).writeBytes("bye".getBytes(UTF_8));
        assertThat(read(stream, 5)).contains(new Capsules.Close(0xffff_ffffL, "bye"));
    }

    private static Optional<Capsules.Close> read(ByteBuf stream, int piece) {
        Capsules capsules = new Capsules();
        Optional<Capsules.Close> close = Optional.empty();
        while (close.isEmpty() && stream.isReadable()) {
            close = capsules.read(stream.readSlice(Math.min(piece, stream.readableBytes())));
        }
        return close;
    }
}
