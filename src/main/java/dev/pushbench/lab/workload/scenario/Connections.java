package dev.pushbench.lab.workload.scenario;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Pace;
import dev.pushbench.lab.workload.Participant;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;

/** Clients arrive during the load, have one message echoed, and stay or leave. */
@API(status = INTERNAL)
public final class Connections implements ScenarioDefinition {
    @Override
    public String name() {
        return "connections";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        Duration hold = spec.settings().has(Setting.HOLD) ? spec.settings().time(Setting.HOLD) : null;
        Participant.Presence visit = new Participant.Presence(Duration.ZERO, hold, Duration.ZERO);
        TopologyBuilder.GroupBuilder clients = topology.group("clients", Group.Role.CLIENT);
        for (int left = spec.subscribers(); left > 0; left--) {
            Topic own = topology.topic(List.of(Pace.ON_ARRIVAL));
            clients.add().by(Route.ECHO).publishes(own, 0).subscribes(own).present(visit);
        }
    }

    @Override
    public Map<Setting, String> defaults() {
        return Map.of(
                Setting.SIZE,
                "16B",
                Setting.TRANSPORTS,
                TransportRegistry.defaultSocket().name());
    }

    @Override
    public Set<Setting> ownSettings() {
        return Set.of(Setting.WAVE, Setting.WAVE_EVERY, Setting.WAVE_GROWTH, Setting.HOLD);
    }

    @Override
    public Set<Setting> unusedSettings() {
        return Set.of(Setting.RATE, Setting.GROW_BY, Setting.POLL_INTERVAL, Setting.LEAD_IN);
    }

    @Override
    public Carrier carrier() {
        return Carrier.ECHO_ROUTE;
    }

    @Override
    public boolean arrivesUnderLoad() {
        return true;
    }

    @Override
    public Scale scale(RunSpec spec) {
        Settings settings = spec.settings();
        boolean wavesOverlap = !settings.has(Setting.WAVE)
                || !settings.has(Setting.HOLD)
                || settings.time(Setting.HOLD).compareTo(settings.time(Setting.WAVE_EVERY)) >= 0;
        int atOnce = wavesOverlap ? spec.subscribers() : spec.waves().stream().reduce(0, Math::max);
        return new Scale(spec.subscribers(), 1, 1, atOnce);
    }

    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return new Echo().warmUp(spec);
    }
}
