package dev.pushbench.extension;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Participant;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The scenario of docs/architecture.md: every second client joins halfway through the load. */
public final class Latecomers implements ScenarioDefinition {
    @Override
    public String name() {
        return "latecomers";
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.RATE, "20/s", Setting.SIZE, "100B");
    }

    @Override
    public Scale scale(RunSpec spec) {
        return new Scale(1, spec.clients(), 1, spec.clients() + 1L);
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        Topic news = topology.topic(List.of(topology.steady(0)));
        topology.group("backend", Group.Role.BACKEND, Group.Arrivals.AT_ONCE)
                .add()
                .publishes(news, 0);
        var late = new Participant.Presence(spec.loadTime().dividedBy(2), null, Duration.ofMillis(500));
        var clients = topology.group("clients", Group.Role.CLIENT);
        for (int i = 0; i < spec.clients(); i++) {
            clients.add().subscribes(news).present(i % 2 == 0 ? Participant.Presence.THROUGHOUT : late);
        }
    }
}
