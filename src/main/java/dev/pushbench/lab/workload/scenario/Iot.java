package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;

/** Pairs of a device and a client, each pair with its own topic, and with another for answers if the run has them. */
@API(status = INTERNAL)
public final class Iot implements ScenarioDefinition {
    @Override
    public String name() {
        return "iot";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        TopologyBuilder.GroupBuilder devices = topology.group("devices", Group.Role.COUNTERPART);
        TopologyBuilder.GroupBuilder subscribers = topology.group("subscribers", Group.Role.CLIENT);
        for (int i = 0; i < spec.clients(); i++) {
            Topic readings = topology.topic(List.of(topology.steady((double) i / spec.clients())));
            TopologyBuilder.ParticipantBuilder device = devices.add().publishes(readings, 0);
            TopologyBuilder.ParticipantBuilder client = subscribers.add();
            if (spec.settings().flag(Setting.ANSWERS)) {
                Topic answers = topology.answersTo(readings);
                client.publishes(answers, 0);
                device.subscribes(answers);
            }
            client.subscribes(readings);
        }
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.RATE, "4/s", Setting.SIZE, "100B");
    }

    @Override
    public Set<Setting> ownSettings() {
        return Set.of(Setting.ANSWERS);
    }

    @Override
    public Scale scale(RunSpec spec) {
        return new Scale(spec.clients(), 1, 1, spec.clients() * (clientsOnlyListen(spec) ? 2L : 4L));
    }

    @Override
    public boolean clientsOnlyListen(RunSpec spec) {
        return !spec.settings().flag(Setting.ANSWERS);
    }
}
