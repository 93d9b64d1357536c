package dev.pushbench.lab.client.websocket;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** A WebSocket. */
@API(status = INTERNAL)
public final class WebSocketTransport extends AbstractWebSocketTransport {
    @Override
    public String name() {
        return "ws";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.SOCKET,
                Capability.DEFAULT_SOCKET,
                Capability.COMPRESSION,
                Capability.TLS,
                Capability.SHAPING,
                Capability.TARGET_FILES);
    }

    @Override
    public List<String> aliases() {
        return List.of("websocket", "websockets");
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("if clients also send, since one connection then carries both directions");
    }

    @Override
    List<String> framings() {
        return List.of();
    }
}
