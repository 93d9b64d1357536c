package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;

/** Every client sends to the echo route and gets its own messages back. */
@API(status = INTERNAL)
public final class Echo implements ScenarioDefinition {
    @Override
    public String name() {
        return "echo";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        TopologyBuilder.GroupBuilder clients = topology.group("clients", Group.Role.CLIENT);
        for (int i = 0; i < spec.clients(); i++) {
            Topic own = topology.topic(List.of(topology.steady((double) i / spec.clients())));
            clients.add().by(Route.ECHO).publishes(own, 0).subscribes(own);
        }
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(
                Setting.RATE,
                "1/s",
                Setting.SIZE,
                "2KB",
                Setting.TRANSPORTS,
                TransportRegistry.defaultSocket().name());
    }

    @Override
    public Set<Setting> unusedSettings() {
        return Set.of(Setting.POLL_INTERVAL);
    }

    @Override
    public Carrier carrier() {
        return Carrier.ECHO_ROUTE;
    }

    @Override
    public Scale scale(RunSpec spec) {
        return new Scale(spec.clients(), 1, 1, spec.clients());
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.SCENARIO, name(), Setting.CLIENTS, "10", Setting.RATE, "100");
    }
}
