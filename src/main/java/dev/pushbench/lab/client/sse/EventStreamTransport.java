package dev.pushbench.lab.client.sse;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** Server-sent events. */
@API(status = INTERNAL)
public final class EventStreamTransport implements TransportTraits {
    @Override
    public String name() {
        return "sse";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.HTTP2, Capability.TLS, Capability.SHAPING, Capability.TARGET_FILES);
    }

    @Override
    public List<String> aliases() {
        return List.of("server-sent-events", "event-source");
    }

    @Override
    public Optional<String> advice() {
        return Optional.of(
                "if clients mostly listen, since it is plain HTTP and browsers reconnect and resume it by themselves");
    }
}
