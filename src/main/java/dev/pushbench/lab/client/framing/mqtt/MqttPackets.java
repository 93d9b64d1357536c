package dev.pushbench.lab.client.framing.mqtt;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.framing.Reassembler;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.util.ReferenceCountUtil;

/**
 * Netty's MQTT codec, outside a connection's pipeline. It is given whole packets only, so that those still arriving
 * are held within the budget.
 */
final class MqttPackets {

    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false, true);
    private static final int MOST_LENGTH_BYTES = 4;
    private static final String MALFORMED = "the server sent a packet that is not MQTT";

    private final InputBudget budget;
    private final Listener listener;
    private final Reassembler stream;

    /** The decoder learns the protocol's version from the CONNECT that goes through the encoder. */
    private final EmbeddedChannel codec =
            new EmbeddedChannel(new MqttDecoder(InputBudget.LARGEST_MESSAGE), MqttEncoder.INSTANCE);

    interface Listener {
        /** The packet and its bytes are valid during the call. */
        void packet(MqttMessage packet, byte[] bytes, int from, int to);
    }

    MqttPackets(InputBudget budget, Listener listener) {
        this.budget = budget;
        this.listener = listener;
        this.stream = new Reassembler(budget, this::split);
        codec.config().setAllocator(HEAP);
    }

    ByteBuf encode(MqttMessage packet) {
        codec.writeOutbound(packet);
        return codec.readOutbound();
    }

    void feed(byte[] bytes, int from, int to) {
        stream.feed(bytes, from, to);
    }

    private int split(byte[] bytes, int from, int to) {
        int start = from;
        while (true) {
            int end = packetEnd(bytes, start, to);
            if (end < 0) {
                throw new LabException(MALFORMED);
            }
            budget.checkMessage(end - start);
            if (end > to) {
                return start;
            }
            decode(bytes, start, end);
            start = end;
        }
    }

    /** Lies beyond {@code to} while the packet is incomplete, and is negative if its length is malformed. */
    static int packetEnd(byte[] bytes, int start, int to) {
        int length = 0;
        for (int digit = 0; digit < MOST_LENGTH_BYTES; digit++) {
            int at = start + 1 + digit;
            if (at >= to) {
                return to + 1;
            }
            length |= (bytes[at] & 0x7F) << (7 * digit);
            if (bytes[at] >= 0) {
                return at + 1 + length;
            }
        }
        return -1;
    }

    private void decode(byte[] bytes, int from, int to) {
        codec.writeInbound(Unpooled.wrappedBuffer(bytes, from, to - from));
        MqttMessage packet = codec.readInbound();
        try {
            if (packet == null
                    || packet.decoderResult().isFailure()
                    || !codec.inboundMessages().isEmpty()) {
                throw new LabException(MALFORMED);
            }
            listener.packet(packet, bytes, from, to);
        } finally {
            ReferenceCountUtil.release(packet);
        }
    }

    void release() {
        stream.release();
    }
}
