package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.GatewayMode;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/** Clients publish to receiving peers over data channels, directly or through a gateway. */
@API(status = INTERNAL)
public final class Gateway implements ScenarioDefinition {
    @Override
    public String name() {
        return "gateway";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        GatewayMode mode = spec.gateway();
        TopologyBuilder.GroupBuilder senders = topology.group("senders", Group.Role.CLIENT);
        TopologyBuilder.GroupBuilder receivers =
                topology.group("receivers", Group.Role.COUNTERPART, Group.Arrivals.AT_ONCE);
        int together = sendersOfATopic(spec);
        for (int first = 0; first < spec.clients(); first += together) {
            Topic topic = topology.topic(IntStream.range(first, first + together)
                    .mapToObj(i -> topology.steady((double) i / spec.clients()))
                    .toList());
            if (mode == GatewayMode.DIRECT) {
                TopologyBuilder.ParticipantBuilder sender =
                        senders.add().publishes(topic, 0).calls(List.of());
                receivers.add().subscribes(topic).calls(List.of(sender));
                continue;
            }
            Route gateway = new Route.Gateway(mode.readings());
            for (int i = 0; i < together; i++) {
                senders.add().publishes(topic, i).by(gateway);
            }
            for (int i = 0; i < mode.receivers(together); i++) {
                receivers.add().subscribes(topic).by(gateway);
            }
        }
    }

    private static int sendersOfATopic(RunSpec spec) {
        return spec.gateway() == GatewayMode.DIRECT || spec.gateway() == GatewayMode.FORWARD ? 1 : spec.clients();
    }

    @Override
    public Map<Setting, String> defaults() {
        return new Mesh().defaults();
    }

    @Override
    public Set<Setting> ownSettings() {
        return Set.of(Setting.GATEWAY);
    }

    @Override
    public Set<Setting> unusedSettings() {
        return Set.of(Setting.PAYLOAD, Setting.POLL_INTERVAL);
    }

    @Override
    public Carrier carrier() {
        return Carrier.PEERS;
    }

    @Override
    public Scale scale(RunSpec spec) {
        long peers = (long) spec.clients() + spec.gateway().receivers(spec.clients());
        return new Scale(spec.clients(), spec.gateway().readings(), 1, 2 * peers);
    }

    @Override
    public int copiesSent(RunSpec spec) {
        return spec.gateway().readings();
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.CLIENTS, "10", Setting.RATE, String.valueOf(100 / copiesSent(spec)));
    }
}
