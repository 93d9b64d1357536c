package dev.pushbench.lab.client.sse;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientTransport;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.ReplyClient;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.StreamRoute;
import dev.pushbench.lab.targetfile.TargetSection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Server-sent events. */
@API(status = INTERNAL)
public final class EventStreamTransport implements ClientTransport {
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

    @Override
    public List<String> routeKeys() {
        return Stream.concat(TargetSection.REQUEST_KEYS.stream(), Stream.of("answers-at-once"))
                .toList();
    }

    @Override
    public Protocol.EventStream readRoute(TargetSection section) {
        return new Protocol.EventStream(section.request(), section.flag("answers-at-once", true));
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        return new EventStreamClient(client, client.protocol().route(this, Protocol.EventStream.class), inbox);
    }

    @Override
    public Optional<ReplyClient> replies(ClientContext client, StreamRoute route) {
        return Optional.of(new StreamedReplyClient(client, route));
    }
}
