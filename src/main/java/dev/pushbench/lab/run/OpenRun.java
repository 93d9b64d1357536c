package dev.pushbench.lab.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.shard.OpenShard;
import dev.pushbench.lab.shard.OpenUser;
import dev.pushbench.lab.shard.Shard;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Topology;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A run whose users a driver makes as it goes, as a Gatling simulation does. Its load lasts from {@link #begin} until
 * {@link #finish}.
 */
@API(status = INTERNAL)
public final class OpenRun implements AutoCloseable {
    private static final Duration CHECK = Duration.ofMillis(20);

    /** They describe the traffic and the phases of a plan, and would be untrue of this run. */
    private static final Set<Setting> UNUSED = Set.of(
            Setting.RATE,
            Setting.PING,
            Setting.CONNECT_RATE,
            Setting.DURATION,
            Setting.IDLE,
            Setting.AFTER,
            Setting.GC_EVERY);

    private final RunSpec spec;
    private final TopologySummary sample;
    private final ShardGroup shards;
    private final OpenShard users;
    private final Timeline timeline;
    private final ServerWatch watch;
    private volatile Timeline.@Nullable Reading start;

    /**
     * Takes a broadcast to one client, for its transport and its settings.
     *
     * @param headers go with every request, each with the value of the session variable that it names
     * @param joining how long the server may take to start a subscription
     */
    public OpenRun(RunSpec spec, Server server, Loops loops, Map<String, String> headers, Duration joining) {
        Site site =
                new Site(server.target().forSessions(headers), server.variables(), ClientOptions.of(spec.settings()));
        Payloads payloads = RunKeys.fresh(spec).parts(spec).get(0).payloads();
        Topology empty = new Topology(Duration.ZERO, true, List.of(), List.of(), List.of());
        Shard shard = new Shard(empty, site, payloads, null, loops, Observer.NONE.listener);
        this.spec = spec;
        this.sample = Topology.of(spec).summary();
        this.shards = new LocalShards(List.of(empty), List.of(shard), loops, true);
        Timing timing = Timing.of(spec, sample);
        this.users = new OpenShard(
                shard,
                payloads,
                spec.transportTraits(),
                Network.distance(spec.settings()),
                new OpenShard.Patience(
                        joining, timing.drain(), timing.pollWait(), timing.reconnects() && !timing.polls()));
        this.timeline = new Timeline(shards, server, Duration.ZERO);
        this.watch = new ServerWatch(server, new VitalsWatch(null, shards.topology(), shards, server));
        watch.beforeLoad();
    }

    public void begin() {
        Timeline.Reading from = timeline.read();
        start = from;
        timeline.start();
        shards.startLoad(from.nanoTime());
    }

    /** A backend is one that begins by publishing. */
    public OpenUser newUser(boolean backend) {
        return users.newUser(backend);
    }

    /** Blocks until those who are still there have what they are owed, and makes the audit. No user may be in a step. */
    public RunResult finish() {
        timeline.record(Phase.LOAD, requireNonNull(start));
        watch.afterLoad();
        drain();
        watch.afterDrain();
        shards.tell(ShardStep.SEAL);
        timeline.close();
        users.settle();
        return new Results(asRun(), sample, timeline, watch, new PathWatch(), null)
                .measured(shards.audit(), Faults.MOST_LISTED);
    }

    /** Why the first action that could not be made was refused. */
    public Optional<String> firstRefusal() {
        return users.firstRefusal();
    }

    private void drain() {
        Timeline.Reading from = timeline.span(Phase.LOAD).orElseThrow().to();
        Timeline.Reading last = from;
        CompletableFuture<Void> gone = users.dismiss();
        for (boolean over = false; !over; ) {
            over = gone.isDone();
            Waits.pause(CHECK);
            last = shards.progress().received() == last.received() ? last : timeline.read();
        }
        timeline.arrivedBy(last);
        timeline.record(Phase.DRAIN, from);
    }

    private RunSpec asRun() {
        Map<Setting, String> values = new HashMap<>(spec.settings().values());
        values.keySet().removeAll(UNUSED);
        values.put(Setting.SCENARIO, RunResult.SIMULATION);
        values.put(Setting.CLIENTS, String.valueOf(users.mostClients()));
        return new RunSpec(new Settings(values), "", 1, 1);
    }

    @Override
    public void close() {
        shards.endDrain();
        shards.end();
        timeline.close();
    }
}
