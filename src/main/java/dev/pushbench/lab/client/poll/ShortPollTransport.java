package dev.pushbench.lab.client.poll;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** A request at each turn of an interval. */
@API(status = INTERNAL)
public final class ShortPollTransport extends AbstractPollTransport {
    @Override
    public String name() {
        return "poll";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.POLLING,
                Capability.POLL_INTERVAL,
                Capability.HTTP2,
                Capability.TLS,
                Capability.SHAPING,
                Capability.TARGET_FILES);
    }

    @Override
    public List<String> aliases() {
        return List.of("polling", "short-poll", "short-polling");
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("only if the server cannot hold connections open");
    }
}
