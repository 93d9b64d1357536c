package dev.pushbench.lab.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.netns.PacketPath;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Scenario;
import dev.pushbench.lab.plan.ScenarioRegistry;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Snapshot;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Topology;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One run against one server. A driver gives each {@link Member} its steps while one thread performs the {@link
 * #phases} in order and then calls {@link #finish}.
 */
public final class Run {
    private final RunSpec spec;
    private final Server server;
    private final ShardGroup shards;
    private final @Nullable Pinger pinger;
    private final Timeline timeline;
    private final PhaseController controller;
    private final Results results;
    private final Snapshots snapshots;
    private final PathWatch path = new PathWatch();
    private @Nullable String error;
    private int faultsListed = Faults.MOST_LISTED;

    /** With a shard in this process for each slice. */
    Run(RunSpec spec, List<Topology> slices, Server server, Loops loops, Observer observer, boolean measured) {
        this(
                spec,
                server,
                loops,
                measured,
                (site, keys) ->
                        LocalShards.of(slices, site, keys.parts(spec), spec, server, loops, observer, measured));
    }

    /** The loops are for its pinger. An unmeasured run does not read Actuator. */
    @API(status = INTERNAL)
    public Run(
            RunSpec spec,
            Server server,
            Loops loops,
            boolean measured,
            BiFunction<Site, RunKeys, ShardGroup> generator) {
        RunKeys keys = RunKeys.fresh(spec);
        Site site = new Site(server.target(), server.variables(), ClientOptions.of(spec.settings()));
        this.spec = spec;
        this.server = server;
        this.shards = generator.apply(site, keys);
        TopologySummary topology = shards.topology();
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
        this.results = new Results(spec, topology, timeline, watch, path, pinger);
        this.snapshots = new Snapshots(spec, shards, timeline);
        timeline.start();
    }

    public static Run measured(RunSpec spec, Server server, Loops loops, Observer observer) {
        return new Run(spec, List.of(Topology.of(spec)), server, loops, observer, true);
    }

    /** A run that only makes traffic: it does not read Actuator. */
    public static Run unmeasured(RunSpec spec, Server server, Loops loops) {
        return new Run(spec, List.of(Topology.of(spec)), server, loops, Observer.NONE, false);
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

    /** For a run whose clients' packets take this path. The run closes it. */
    @API(status = INTERNAL)
    public Run over(PacketPath open) {
        path.watch(open);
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

    TopologySummary topology() {
        return shards.topology();
    }

    /** Those that the plan counts; none if workers drive them. */
    public List<Member> clients() {
        return members(true);
    }

    /** The others, such as a backend that is there to publish. */
    public List<Member> sources() {
        return members(false);
    }

    private List<Member> members(boolean clients) {
        return shards.members(clients);
    }

    /** How the members of each group come, by its name. */
    Map<String, Group.Arrivals> arrivals() {
        return shards.arrivals();
    }

    /** The members of the topology's group with that name. */
    @API(status = INTERNAL)
    public List<Member> group(String name) {
        return shards.members(name);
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
            path.before(phase);
            controller.perform(phase);
            path.after(phase);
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
        try {
            pinger().ifPresent(Pinger::seal);
            shards.endDrain();
            shards.tell(ShardStep.SEAL);
            pinger().ifPresent(Pinger::catchUp);
            path.end();
            timeline.close();
            Optional<String> stall = shards.stall().filter(unused -> server.exit() == null);
            if (stall.isPresent()) {
                return Results.spoiled(spec, stall.get(), shards.workers());
            }
            if (error != null) {
                String exit = server.exit();
                return Results.unmeasured(spec, exit == null ? shards.hide(error) : "the server " + exit);
            }
            return results.measured(shards.audit(), faultsListed);
        } catch (LabException e) {
            if (!shards.hasLostAWorker()) {
                throw e;
            }
            return Results.spoiled(spec, LabException.describe(e), shards.workers());
        } finally {
            timeline.close();
            shards.end();
            pinger().ifPresent(Pinger::end);
        }
    }
}
