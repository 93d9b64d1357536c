package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/** Every client publishes to every other, over a data channel to each. */
@API(status = INTERNAL)
public final class Mesh implements ScenarioDefinition {
    @Override
    public String name() {
        return "mesh";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        TopologyBuilder.GroupBuilder clients = topology.group("clients", Group.Role.CLIENT);
        List<Topic> voices = IntStream.range(0, spec.clients())
                .mapToObj(i -> topology.topic(List.of(topology.steady((double) i / spec.clients()))))
                .toList();
        List<TopologyBuilder.ParticipantBuilder> earlier = new ArrayList<>();
        for (Topic own : voices) {
            TopologyBuilder.ParticipantBuilder peer =
                    clients.add().publishes(own, 0).calls(earlier);
            voices.stream().filter(other -> !other.equals(own)).forEach(peer::subscribes);
            earlier.add(peer);
        }
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(
                Setting.RATE,
                "4/s",
                Setting.SIZE,
                "100B",
                Setting.TRANSPORTS,
                TransportRegistry.namesWith(Capability.PEER_TO_PEER).get(0),
                Setting.CLIENTS,
                "10");
    }

    @Override
    public Set<Setting> unusedSettings() {
        return Set.of(Setting.POLL_INTERVAL);
    }

    @Override
    public Carrier carrier() {
        return Carrier.PEERS;
    }

    @Override
    public Scale scale(RunSpec spec) {
        long peers = spec.clients();
        return new Scale(peers, Math.max(0, peers - 1), peers, peers * peers);
    }

    @Override
    public int growth() {
        return 2;
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.CLIENTS, "5", Setting.RATE, "40");
    }
}
