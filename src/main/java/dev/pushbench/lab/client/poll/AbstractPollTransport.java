package dev.pushbench.lab.client.poll;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientTransport;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import java.time.Duration;
import java.util.List;

/** A transport that asks for each batch of messages. */
abstract class AbstractPollTransport implements ClientTransport {
    @Override
    public List<String> routeKeys() {
        return List.of("url", "headers", "cursor", "answers-at-once", "most-messages", "most-bytes", "empty-status");
    }

    @Override
    public Record readRoute(TargetSection section) {
        return new Protocol.Poll(
                section.route(),
                section.cursors("cursor"),
                section.flag("answers-at-once", can(Capability.POLL_INTERVAL)),
                section.limit("most-messages"),
                section.limit("most-bytes"),
                section.statuses("empty-status"));
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        Duration interval = can(Capability.POLL_INTERVAL) ? pollInterval : Duration.ZERO;
        return new PollClient(client, client.protocol().route(this, Protocol.Poll.class), inbox, interval, phase);
    }
}
