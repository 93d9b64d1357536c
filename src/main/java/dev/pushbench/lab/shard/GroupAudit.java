package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * What the users of one group on one transport sent and got.
 *
 * @param part the group's index in the mix, or else 0
 * @param netLatency the latency less the generator's own delay
 */
@API(status = INTERNAL)
public record GroupAudit(
        int part, String transport, Delivery delivery, Publishes publishes, Times latency, Times netLatency) {
    public GroupAudit plus(GroupAudit other) {
        return new GroupAudit(
                part,
                transport,
                delivery.plus(other.delivery),
                publishes.plus(other.publishes),
                latency.plus(other.latency),
                netLatency.plus(other.netLatency));
    }

    static List<GroupAudit> merged(List<GroupAudit> one, List<GroupAudit> other) {
        Map<List<Object>, GroupAudit> both = new LinkedHashMap<>();
        Stream.concat(one.stream(), other.stream())
                .forEach(audit -> both.merge(List.of(audit.part, audit.transport), audit, GroupAudit::plus));
        return List.copyOf(both.values());
    }
}
