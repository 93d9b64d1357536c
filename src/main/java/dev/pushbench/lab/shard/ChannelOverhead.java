package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Traffic;
import dev.pushbench.rtc.Packets;
import java.util.Map;

/** The framing and acknowledgements of data channels in load and drain. Asking is slow, so it is done rarely. */
final class ChannelOverhead {
    private final Traffic traffic;
    private Map<Object, Packets> before = Map.of();
    private Packets total = Packets.NONE;

    ChannelOverhead(Traffic traffic) {
        this.traffic = traffic;
    }

    void beforeLoad() {
        before = traffic.channelOverhead();
    }

    /** The last call stands. */
    void afterDrain() {
        total = Packets.NONE;
        traffic.channelOverhead()
                .forEach((channel, now) -> total = total.plus(now.minus(before.getOrDefault(channel, Packets.NONE))));
    }

    Packets total() {
        return total;
    }
}
