package dev.pushbench.lab.workload.scenario;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TokenPace;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.ScenarioDefinition;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.TopologyBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every client sends requests at a steady rate, and reads the reply to each as a stream of tokens. */
public final class StreamedReplies implements ScenarioDefinition {

    @Override
    public String name() {
        return "stream";
    }

    @Override
    public void build(RunSpec spec, TopologyBuilder topology) {
        TopologyBuilder.GroupBuilder clients = topology.group("clients", Group.Role.CLIENT);
        for (int i = 0; i < spec.clients(); i++) {
            Topic own = topology.topic(List.of(topology.steady((double) i / spec.clients())));
            clients.add().by(Route.REPLIES).publishes(own, 0).subscribes(own);
        }
    }

    /** Few clients, since a request to a real model may cost money. */
    @Override
    public Map<Setting, String> defaults() {
        return Map.of(Setting.CLIENTS, "10", Setting.RATE, "1/s", Setting.SIZE, "100B", Setting.TRANSPORTS, "sse");
    }

    @Override
    public Set<Setting> ownSettings() {
        return Set.of(Setting.TOKENS, Setting.TOKEN_RATE);
    }

    @Override
    public Set<Setting> unusedSettings() {
        return Set.of(Setting.POLL_INTERVAL, Setting.LEAD_IN);
    }

    @Override
    public Carrier carrier() {
        return Carrier.REPLIES;
    }

    /** Each open reply takes a socket. A model's are taken to last as long as the source's. */
    @Override
    public Scale scale(RunSpec spec) {
        double open = TokenPace.of(spec.settings()).seconds() * spec.settings().number(Setting.RATE);
        long sockets = spec.wiring().http2() ? 1 : Math.max(1, Math.min(spec.messagesEach(), (long) Math.ceil(open)));
        return new Scale(spec.clients(), 1, 1, spec.clients() * sockets);
    }

    /** Never more than the run itself asks for. */
    @Override
    public Map<Setting, String> warmUp(RunSpec spec) {
        return Map.of(Setting.CLIENTS, String.valueOf(Math.min(100, spec.clients())));
    }

    @Override
    public Optional<String> describe(String clients) {
        return Optional.of("streamed replies to " + clients);
    }
}
