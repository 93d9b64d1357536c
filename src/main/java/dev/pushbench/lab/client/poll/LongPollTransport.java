package dev.pushbench.lab.client.poll;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** One request after another, each of which the server holds until it has a message. */
@API(status = INTERNAL)
public final class LongPollTransport extends AbstractPollTransport {
    @Override
    public String name() {
        return "long-poll";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.POLLING, Capability.HTTP2, Capability.TLS, Capability.SHAPING, Capability.TARGET_FILES);
    }

    @Override
    public List<String> aliases() {
        return List.of("long-polling");
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("only if a proxy on the way breaks or buffers open streams");
    }

    @Override
    public int warmUpRate() {
        return 200;
    }
}
