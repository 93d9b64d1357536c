package dev.pushbench.lab.plan;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.List;
import java.util.stream.Stream;

/**
 * The built-in transports.
 *
 * @deprecated Transports are registered by name, so this list may lack some. Use {@link TransportRegistry}.
 */
@Deprecated
public enum Transport {
    WS,
    SOCKJS,
    SSE,
    LONG_POLL,
    POLL,
    WEBRTC;

    public static List<Transport> overTcp() {
        return Stream.of(values())
                .filter(transport -> transport.traits().can(Capability.SHAPING))
                .toList();
    }

    public TransportTraits traits() {
        return TransportRegistry.named(label());
    }

    public boolean isSocket() {
        return traits().can(Capability.SOCKET);
    }

    public boolean isPoll() {
        return traits().can(Capability.POLLING);
    }

    public String label() {
        return Spelling.label(this);
    }
}
