package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;

/** One backend publishes, over a WebSocket if it can, and every client gets each message. */
@API(status = INTERNAL)
public final class Broadcast implements ScenarioDefinition {
    @Override
    public String name() {
        return "broadcast";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        Topic news = topology.topic(List.of(topology.steady(0)));
        topology.group("backend", Group.Role.BACKEND, Group.Arrivals.AT_ONCE)
                .add()
                .over(TransportRegistry.defaultSocket())
                .publishes(news, 0);
        TopologyBuilder.GroupBuilder subscribers = topology.group("subscribers", Group.Role.CLIENT);
        for (int i = 0; i < spec.clients(); i++) {
            subscribers.add().subscribes(news);
        }
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.RATE, "200/s", Setting.SIZE, "140B", Setting.PING, "true");
    }

    @Override
    public Scale scale(RunSpec spec) {
        return new Scale(1, spec.clients(), 1, spec.clients() + 1L);
    }

    @Override
    public boolean clientsOnlyListen(RunSpec spec) {
        return true;
    }

    @Override
    public int copiesSent(RunSpec spec) {
        return 0;
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(
                Setting.CLIENTS,
                "10",
                Setting.RATE,
                String.valueOf(spec.transportTraits().warmUpRate()));
    }

    @Override
    public Optional<String> describe(String clients) {
        return Optional.of("a broadcast to " + clients);
    }
}
