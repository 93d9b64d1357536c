package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** A backend publishes on each topic, over a WebSocket if it can, and the clients that follow it get each message. */
@API(status = INTERNAL)
public final class Broadcast implements ScenarioDefinition {
    @Override
    public String name() {
        return "broadcast";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        TopologyBuilder.GroupBuilder backend = topology.group("backend", Group.Role.BACKEND, Group.Arrivals.AT_ONCE);
        int count = topics(spec);
        List<Topic> topics = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            topics.add(topology.topic(List.of(topology.steady((double) i / count))));
            backend.add().over(TransportRegistry.defaultSocket()).publishes(topics.get(i), 0);
        }
        TopologyBuilder.GroupBuilder subscribers = topology.group("subscribers", Group.Role.CLIENT);
        Popularity popularity = new Popularity(count, topology.random());
        int follow = follow(spec);
        for (int i = 0; i < spec.clients(); i++) {
            TopologyBuilder.ParticipantBuilder subscriber = subscribers.add();
            popularity.draw(follow).mapToObj(topics::get).forEach(subscriber::subscribes);
        }
    }

    private static int topics(RunSpec spec) {
        return spec.settings().has(Setting.TOPICS) ? spec.settings().count(Setting.TOPICS) : 1;
    }

    private static int follow(RunSpec spec) {
        return spec.settings().has(Setting.FOLLOW) ? spec.settings().count(Setting.FOLLOW) : 1;
    }

    @Override
    public Set<Setting> ownSettings() {
        return Set.of(Setting.TOPICS, Setting.FOLLOW);
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.RATE, "200/s", Setting.SIZE, "140B", Setting.PING, "true");
    }

    @Override
    public Scale scale(RunSpec spec) {
        int topics = topics(spec);
        long subscriptions = (long) spec.clients() * follow(spec);
        return new Scale(topics, (subscriptions + topics - 1) / topics, follow(spec), subscriptions + topics);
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
