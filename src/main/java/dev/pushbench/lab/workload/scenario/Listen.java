package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;

/** Clients only subscribe, and the server's own events are audited. */
@API(status = INTERNAL)
public final class Listen implements ScenarioDefinition {
    @Override
    public String name() {
        return "listen";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        Topic feed = topology.topic(List.of());
        TopologyBuilder.GroupBuilder listeners = topology.group("listeners", Group.Role.CLIENT);
        for (int i = 0; i < spec.clients(); i++) {
            listeners.add().by(Route.FEED).subscribes(feed);
        }
    }

    /** A feed does not pause, so there is no idle server to measure. */
    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.IDLE, "0s");
    }

    @Override
    public Set<Setting> unusedSettings() {
        return Set.of(Setting.RATE, Setting.SIZE, Setting.GROW_BY, Setting.PAYLOAD, Setting.LEAD_IN);
    }

    @Override
    public Carrier carrier() {
        return Carrier.FEED;
    }

    @Override
    public Scale scale(RunSpec spec) {
        return new Scale(0, spec.clients(), 1, spec.clients());
    }

    @Override
    public int copiesSent(RunSpec spec) {
        return 0;
    }

    /** The service may be a shared one, and must never get more clients than the user asked for. */
    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.CLIENTS, String.valueOf(Math.min(10, spec.clients())));
    }

    @Override
    public Optional<String> describe(String clients) {
        return Optional.of("a feed to " + clients);
    }
}
