package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Share;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.LinkedHashMap;
import java.util.List;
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
        TopologyBuilder.GroupBuilder everyone = topology.group("clients", Group.Role.CLIENT);
        clientsByRoomSize(spec).forEach((roomSize, clients) -> seat(topology, everyone, clients, roomSize));
    }

    private static Map<Integer, Integer> clientsByRoomSize(RunSpec spec) {
        if (!spec.settings().has(Setting.ROOM_SIZES)) {
            return Map.of(spec.settings().count(Setting.ROOM_SIZE), spec.clients());
        }
        List<Share> shares = spec.settings().shares(Setting.ROOM_SIZES);
        int[] clients = Share.apportion(spec.clients(), shares);
        Map<Integer, Integer> bySize = new LinkedHashMap<>();
        for (int i = 0; i < clients.length; i++) {
            bySize.put(Integer.valueOf(shares.get(i).value()), clients[i]);
        }
        return bySize;
    }

    /** The last room takes those who are left. */
    static void seat(TopologyBuilder topology, TopologyBuilder.GroupBuilder everyone, int clients, int roomSize) {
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
        return Set.of(Setting.ROOM_SIZE, Setting.ROOM_SIZES);
    }

    @Override
    public Scale scale(RunSpec spec) {
        if (!spec.settings().has(Setting.ROOM_SIZES)) {
            return scale(spec, spec.settings().count(Setting.ROOM_SIZE));
        }
        double heard = clientsByRoomSize(spec).entrySet().stream()
                .mapToDouble(size -> (double) size.getValue() * Math.min(size.getKey(), size.getValue()))
                .sum();
        return scale(spec, (int) Math.ceil(heard / Math.max(1, spec.clients())));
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
