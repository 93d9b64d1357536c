package dev.pushbench.lab.client.websocket;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.List;
import java.util.Set;
import org.apiguardian.api.API;

/** A WebSocket that carries SockJS, as SockJS's clients choose where they can. */
@API(status = INTERNAL)
public final class SockJsTransport extends AbstractWebSocketTransport {
    @Override
    public String name() {
        return "sockjs";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.SOCKET, Capability.TLS, Capability.SHAPING, Capability.TARGET_FILES);
    }

    @Override
    List<String> framings() {
        return List.of(name());
    }
}
