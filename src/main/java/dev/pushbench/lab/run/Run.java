package dev.pushbench.lab.run;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.plan.MessageTemplate;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Scenario;
import dev.pushbench.lab.plan.ScenarioRegistry;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TokenPace;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Snapshot;
import dev.pushbench.lab.shard.Shard;
import dev.pushbench.lab.source.TokenScript;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One run against one server. A driver gives each {@link Member} its steps while one thread performs the {@link
 * #phases} in order and then calls {@link #finish}.
 */
public final class Run {
    private final RunSpec spec;
    private final Server server;
    private final Topology topology;
    private final ShardGroup shards;
    private final Map<String, List<Member>> members = new HashMap<>();
    private final @Nullable Pinger pinger;
    private final @Nullable TokenScript script;
    private final Timeline timeline;
    private final PhaseController controller;
    private final Results results;
    private final Snapshots snapshots;
    private final int threads;
    private final boolean measured;
    private @Nullable String error;
    private int faultsListed = Faults.MOST_LISTED;

    Run(
            RunSpec spec,
            Topology topology,
            int shardCount,
            Server server,
            Loops loops,
            Observer observer,
            boolean measured) {
        Site site = new Site(server.target(), server.variables(), ClientOptions.of(spec.settings()));
        // With one key, a message that strays into another group is found there.
        long key = Payloads.newKey();
        List<Shard.Part> groups = spec.groups().stream()
                .map(group -> new Shard.Part(
                        ClientOptions.of(group.spec().settings()), payloads(group.spec(), key), spec.reportsGroups()))
                .toList();
        TokenPace pace = TokenPace.of(spec.settings());
        this.script = server.source() == null
                ? null
                : server.source().serve(groups.get(0).payloads(), pace.tokens(), pace.perSecond());
        List<Shard> parts = new ArrayList<>();
        for (Topology slice : topology.slices(shardCount)) {
            parts.add(new Shard(
                    slice, parts.isEmpty() ? site : site.forAnotherShard(), groups, script, loops, observer.listener));
        }
        this.spec = spec;
        this.server = server;
        this.topology = topology;
        this.threads = loops.all().size();
        this.measured = measured;
        this.shards = new ShardGroup(parts);
        Objective flawless = Objective.FLAWLESS.over(spec.settings().channel());
        for (Group group : topology.groups()) {
            members.put(
                    group.name(),
                    group.participants().stream()
                            .map(participant -> new Member(shards.user(participant.number()), flawless))
                            .toList());
        }
        this.pinger = spec.settings().flag(Setting.PING) && site.protocol().echoes(spec.transportTraits())
                ? new Pinger(
                        site,
                        loops.next(),
                        topology,
                        spec.transportTraits(),
                        Network.distance(spec.settings()),
                        shards::isDrained)
                : null;
        this.timeline = new Timeline(shards, server, spec.expectedTime());
        Duration vitalsEvery =
                spec.settings().has(Setting.VITALS_EVERY) ? spec.settings().time(Setting.VITALS_EVERY) : null;
        ServerWatch watch = new ServerWatch(server, new VitalsWatch(vitalsEvery, topology, shards, server));
        Timing timing = Timing.of(spec, topology);
        this.controller = new PhaseController(timing, topology, shards, server, timeline, watch, measured);
        this.results = new Results(spec, topology, timeline, watch, pinger);
        this.snapshots = new Snapshots(spec, shards, timeline);
        timeline.start();
    }

    static Payloads payloads(RunSpec group, long key) {
        if (!group.sizes().isEmpty()) {
            long seed = ((long) group.settings().count(Setting.SEED) << 16) + group.repeat();
            return Payloads.mixed(key, group.sizes(), seed, group.sendsJson());
        }
        return group.template()
                .map(template ->
                        Payloads.between(key, template.before(), MessageTemplate.STAMP_BYTES, template.after()))
                .orElseGet(() -> new Payloads(
                        key, group.firstMessage(), group.growBy(), (int) group.largestMessage(), group.sendsJson()));
    }

    public static Run measured(RunSpec spec, Server server, Loops loops, Observer observer) {
        return new Run(spec, Topology.of(spec), 1, server, loops, observer, true);
    }

    /** A run that only makes traffic: it neither reads Actuator nor collects garbage. */
    public static Run unmeasured(RunSpec spec, Server server, Loops loops) {
        return new Run(spec, Topology.of(spec), 1, server, loops, Observer.NONE, false);
    }

    /** @deprecated Use {@link Phase#beforeClients}, which knows every registered scenario. */
    @Deprecated
    public static List<Phase> phasesBeforeClients(Scenario scenario) {
        return Phase.beforeClients(ScenarioRegistry.named(scenario.label()).arrivesUnderLoad());
    }

    /** @deprecated Use {@link Phase#besideClients}, which knows every registered scenario. */
    @Deprecated
    public static List<Phase> phases(Scenario scenario) {
        return Phase.besideClients(ScenarioRegistry.named(scenario.label()).arrivesUnderLoad());
    }

    public RunSpec spec() {
        return spec;
    }

    /** Leaves room in the list of faults for those that earlier runs of the result have taken up. */
    @API(status = INTERNAL)
    public Run following(List<RunResult> earlier) {
        int taken = earlier.stream()
                .map(RunResult::faults)
                .filter(Objects::nonNull)
                .mapToInt(faults -> faults.first().size())
                .sum();
        faultsListed = Math.max(0, Faults.MOST_LISTED - taken);
        return this;
    }

    /** Lists at most so many faults, where runs that are made at once share a result. */
    @API(status = INTERNAL)
    public void listing(int mostFaults) {
        faultsListed = mostFaults;
    }

    boolean hasFailed() {
        return error != null;
    }

    /** Leaves out the phases that are still to come. Only while none is being performed. */
    @API(status = INTERNAL)
    public Run giveUp(String why) {
        error = error == null ? why : error;
        return this;
    }

    Topology topology() {
        return topology;
    }

    /** Those that the plan counts. */
    public List<Member> clients() {
        return members(true);
    }

    /** The others, such as a backend that is there to publish. */
    public List<Member> sources() {
        return members(false);
    }

    private List<Member> members(boolean clients) {
        return topology.groups().stream()
                .filter(group -> (group.role() == Group.Role.CLIENT) == clients)
                .flatMap(group -> group(group.name()).stream())
                .toList();
    }

    /** The members of the topology's group with that name. */
    @API(status = INTERNAL)
    public List<Member> group(String name) {
        return requireNonNull(members.get(name));
    }

    public Optional<Pinger> pinger() {
        return Optional.ofNullable(pinger);
    }

    /** How it stands now, with rates since the last call. Any thread may ask. */
    @API(status = INTERNAL)
    public Snapshot snapshot() {
        return snapshots.next();
    }

    /** Blocks until the phase is over. After a phase has failed, the rest do nothing. */
    public void perform(Phase phase) {
        if (error != null) {
            return;
        }
        snapshots.enter(phase);
        try {
            tellPinger(Phase.WARM_UP);
            controller.prepare(phase);
            tellPinger(phase);
            controller.perform(phase);
            tellPinger(Phase.WARM_UP);
            controller.conclude(phase);
        } catch (LabException e) {
            error = LabException.describe(e);
        }
    }

    /** Pings between phases, while Actuator is read, go to a phase that is not reported. */
    private void tellPinger(Phase phase) {
        pinger().ifPresent(present -> present.enter(phase));
    }

    /** Settles the ledgers and lets the members go. */
    public RunResult finish() {
        shards.endDrain();
        pinger().ifPresent(Pinger::seal);
        shards.each(Shard::seal);
        timeline.close();
        try {
            if (error != null) {
                String exit = server.exit();
                return Results.unmeasured(spec, exit == null ? error : "the server " + exit);
            }
            long heapBytes = measured ? OwnProcess.collectGarbage() : 0;
            return results.measured(shards.audit(), threads, heapBytes, faultsListed);
        } finally {
            shards.each(Shard::end);
            pinger().ifPresent(Pinger::end);
            Optional.ofNullable(script).ifPresent(TokenScript::close);
        }
    }
}
