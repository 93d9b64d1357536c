package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;

/** One room in which every client publishes and gets all messages, its own too. */
@API(status = INTERNAL)
public final class Chat implements ScenarioDefinition {
    @Override
    public String name() {
        return "chat";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        Rooms.seat(topology, topology.group("clients", Group.Role.CLIENT), spec.clients(), Math.max(1, spec.clients()));
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.RATE, "1/3s", Setting.SIZE, "31B", Setting.PING, "true");
    }

    @Override
    public Scale scale(RunSpec spec) {
        return Rooms.scale(spec, spec.clients());
    }

    @Override
    public int growth() {
        return 2;
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.SCENARIO, name(), Setting.CLIENTS, "5", Setting.RATE, "40");
    }

    @Override
    public Optional<String> describe(String clients) {
        return Optional.of("a chat of " + clients);
    }
}
