package dev.pushbench.lab.run;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.MessageTemplate;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.shard.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/**
 * What every shard of a run must have, beyond its settings, to make and find the same messages.
 *
 * @param key one for all groups, so that a message which strays into another group is found there
 * @param templates the user's own messages, by the index of their group
 */
@API(status = INTERNAL)
public record RunKeys(long key, Map<Integer, MessageTemplate> templates) {
    /** It reads the templates' files. */
    static RunKeys fresh(RunSpec spec) {
        Map<Integer, MessageTemplate> templates = new HashMap<>();
        List<GroupSpec> groups = spec.groups();
        for (int part = 0; part < groups.size(); part++) {
            int index = part;
            groups.get(part).spec().template().ifPresent(template -> templates.put(index, template));
        }
        return new RunKeys(Payloads.newKey(), templates);
    }

    /** It reads no file. */
    public List<Shard.Part> parts(RunSpec spec) {
        List<GroupSpec> groups = spec.groups();
        return IntStream.range(0, groups.size())
                .mapToObj(part -> new Shard.Part(
                        ClientOptions.of(groups.get(part).spec().settings()),
                        payloads(part, groups.get(part).spec()),
                        spec.reportsGroups(),
                        spec.leadIn()))
                .toList();
    }

    private Payloads payloads(int part, RunSpec group) {
        if (!group.sizes().isEmpty()) {
            long seed = ((long) group.settings().count(Setting.SEED) << 16) + group.repeat();
            return Payloads.mixed(key, group.sizes(), seed, group.sendsJson());
        }
        if (group.settings().has(Setting.TEMPLATE)) {
            MessageTemplate template = requireNonNull(templates.get(part));
            return Payloads.between(key, template.before(), MessageTemplate.STAMP_BYTES, template.after());
        }
        return new Payloads(key, group.firstMessage(), group.growBy(), (int) group.largestMessage(), group.sendsJson());
    }
}
