package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/** Many small chats. */
@API(status = INTERNAL)
public final class Rooms implements ScenarioDefinition {
    @Override
    public String name() {
        return "rooms";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        build(topology, spec.clients(), spec.settings().count(Setting.ROOM_SIZE));
    }

    static void build(TopologyBuilder topology, int clients, int roomSize) {
        TopologyBuilder.GroupBuilder everyone = topology.group("clients", Group.Role.CLIENT);
        int rooms = (clients + roomSize - 1) / roomSize;
        for (int room = 0; room < rooms; room++) {
            int members = Math.min(roomSize, clients - room * roomSize);
            double turn = (double) room / rooms;
            // Members take turns within a room, and rooms take turns within that.
            Topic topic = topology.topic(IntStream.range(0, members)
                    .mapToObj(seat -> topology.steady((seat + turn) / members))
                    .toList());
            for (int seat = 0; seat < members; seat++) {
                everyone.add().publishes(topic, seat).subscribes(topic);
            }
        }
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.RATE, "1/s", Setting.SIZE, "140B");
    }

    @Override
    public Set<Setting> ownSettings() {
        return Set.of(Setting.ROOM_SIZE);
    }

    @Override
    public Scale scale(RunSpec spec) {
        return scale(spec, spec.settings().count(Setting.ROOM_SIZE));
    }

    static Scale scale(RunSpec spec, int roomSize) {
        long socketsEach =
                spec.transportTraits().can(Capability.SOCKET) || spec.settings().flag(Setting.HTTP2) ? 1 : 2;
        return new Scale(spec.clients(), roomSize, roomSize, spec.clients() * socketsEach);
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return new Chat().warmUp(spec);
    }
}
