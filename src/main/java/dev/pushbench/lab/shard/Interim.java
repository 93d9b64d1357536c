package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Fault;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * What one or more shards have seen of a run that is under way.
 *
 * @param latency of every arrival so far
 */
@API(status = INTERNAL)
public record Interim(long clients, Map<Fault, Long> faults, Times latency, List<Group> groups) {
    /** The healthy clients of one group on one transport. */
    public record Group(int part, String transport, Map<Fault, Long> faults, Times latency) {
        private Group plus(Group other) {
            return new Group(part, transport, sum(faults, other.faults), latency.plus(other.latency));
        }
    }

    public Interim plus(Interim other) {
        Map<List<Object>, Group> allGroups = new LinkedHashMap<>();
        Stream.concat(groups.stream(), other.groups.stream())
                .forEach(group -> allGroups.merge(List.of(group.part, group.transport), group, Group::plus));
        return new Interim(
                clients + other.clients,
                sum(faults, other.faults),
                latency.plus(other.latency),
                List.copyOf(allGroups.values()));
    }

    private static Map<Fault, Long> sum(Map<Fault, Long> one, Map<Fault, Long> other) {
        Map<Fault, Long> all = new EnumMap<>(Fault.class);
        all.putAll(one);
        other.forEach((fault, count) -> all.merge(fault, count, Long::sum));
        return all;
    }
}
