package dev.pushbench.lab.run;

import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.Handshakes;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.Recovery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.StepTime;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.Wire;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.shard.Audit;
import dev.pushbench.lab.shard.Breaks;
import dev.pushbench.lab.shard.Failures;
import dev.pushbench.lab.shard.FeedResult;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.shard.ShardResult;
import dev.pushbench.lab.shard.StreamResult;
import dev.pushbench.lab.shard.Times;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.TopologySummary;
import dev.pushbench.rtc.Packets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns what a run gathered into its stored result. */
public final class Results {
    /** With fewer connections, what the server does anyway outweighs them. */
    private static final int FEWEST_FOR_CPU = 20;

    /** A generator that heard nothing for this long was not behind with its reading. */
    private static final Duration CLEAR_SILENCE = Duration.ofSeconds(1);

    private final RunSpec spec;
    private final TopologySummary topology;
    private final Timeline timeline;
    private final ServerWatch watch;
    private final PathWatch path;
    private final @Nullable Pinger pinger;

    Results(
            RunSpec spec,
            TopologySummary topology,
            Timeline timeline,
            ServerWatch watch,
            PathWatch path,
            @Nullable Pinger pinger) {
        this.spec = spec;
        this.topology = topology;
        this.timeline = timeline;
        this.watch = watch;
        this.path = path;
        this.pinger = pinger;
    }

    /** The result of a run that gave no figures. */
    public static RunResult unmeasured(RunSpec spec, String error) {
        return withoutFigures(spec, Verdict.FAIL, error, null);
    }

    /** The result of a run that a worker spoiled, which says nothing of the server. */
    static RunResult spoiled(RunSpec spec, String error, @Nullable List<WorkerResult> workers) {
        return withoutFigures(spec, Verdict.INVALID, error, workers);
    }

    private static RunResult withoutFigures(
            RunSpec spec, Verdict verdict, String error, @Nullable List<WorkerResult> workers) {
        return new RunResult(
                spec.id(),
                spec.scenarioName(),
                spec.transportName(),
                spec.target(),
                spec.settings().find(Setting.ENGINES).orElse(null),
                spec.clients(),
                spec.variant(),
                spec.repeat(),
                spec.ownSettings(),
                verdict,
                List.of(error),
                error,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                List.of(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                workers);
    }

    RunResult measured(ShardGroup.Outcome outcome, int faultsListed) {
        ShardResult measured = outcome.merged();
        Audit messages = measured.messages();
        Audit answers = measured.answers();
        Delivery delivery = messages.delivery().plus(answers.delivery());
        Timeline.Span load = timeline.span(Phase.LOAD).orElseThrow();
        ShardResult.Generator generator = measured.generator();
        Breaks breaks = measured.totals().breaks();
        List<BadClients> bad = badClients(measured.misbehaving());
        FeedResult feed = measured.feed();
        StreamResult streams = measured.streams();
        // A reply that was cut short is lost, and may still have had its first token in time.
        Times latency = streams == null || streams.counts().source() ? messages.latency() : streams.firstToken();
        boolean hasLatency = feed == null || feed.summary().serverClock();
        if (!hasLatency) {
            timeline.forgetLatency();
        }
        // A feed's ledgers begin before the load, and so before the cost is read.
        long received = feed != null
                ? timeline.loadAndDrain().growth(Timeline.Reading::received)
                : delivery.received()
                        + bad.stream()
                                .mapToLong(group -> group.delivery().received())
                                .sum();
        ServerCost cost = watch.cost(timeline, received);
        Duration pollWait = topology.pollWait();
        Times net = path.netLatency(feed == null || hasLatency ? generator.netLatency() : feed.netSpread());
        VerdictEvaluator.Evidence evidence = new VerdictEvaluator.Evidence(
                delivery,
                bad,
                troubles(measured, delivery, cost).stream().map(outcome.hide()).toList(),
                cost.exit() != null,
                streams != null
                        ? streams.unended() == 0
                        : measured.totals().disconnects().count() == 0
                                && timeline.silenceAtEnd().compareTo(CLEAR_SILENCE.plus(pollWait)) >= 0,
                (feed == null || hasLatency ? latency : feed.spread()).micros(),
                net.micros(),
                timeline.seriesUnderLoad(),
                pollWait,
                outcome.clockErrorMs());
        GroupResults groups =
                spec.reportsGroups() ? new GroupResults(spec, topology, measured.groups(), evidence, path) : null;
        VerdictEvaluator.Ruling ruling =
                groups == null ? VerdictEvaluator.rule(spec.settings().objective(), evidence) : groups.ruling();
        if (generator.memoryShortage() != null && cost.exit() == null) {
            ruling = ruling.invalid(
                    generator.memoryShortage() + "; give it more memory, or fewer clients or smaller messages");
        }
        ruling = path.fault(received).map(ruling::invalid).orElse(ruling);
        ruling = WorkerBlame.applied(ruling, outcome.workers());
        return new RunResult(
                spec.id(),
                spec.scenarioName(),
                spec.transportName(),
                spec.target(),
                spec.settings().find(Setting.ENGINES).or(watch::engine).orElse(null),
                spec.clients(),
                spec.variant(),
                spec.repeat(),
                spec.ownSettings(),
                ruling.verdict(),
                ruling.reasons(),
                null,
                ruling.stressed(),
                delivery,
                messages.publishes().plus(answers.publishes()),
                timeline.steady().orElse(load).perSecond(Timeline.Reading::received),
                hasLatency ? latency.latency() : null,
                answers.latency().latency(),
                measured.connecting().connect().latency(),
                handshakes(measured.connecting()),
                pinger == null ? null : pinger.roundTrips(Phase.IDLE),
                pinger == null ? null : pinger.roundTrips(Phase.LOAD),
                wire(measured, received),
                new Recovery(
                        breaks.all().count(),
                        breaks.reconnects(),
                        breaks.retries().count(),
                        measured.connecting().reconnect().latency()),
                hardship(bad, messages.catchUp()),
                cost,
                new GeneratorLoad(
                        outcome.threads(),
                        Figures.round(load.perSecond(Timeline.Reading::ownCpuNanos) / 1e9),
                        generator.lateness().latency(),
                        generator.loopLag().latency(),
                        outcome.heap().after(),
                        hasLatency ? net.latency() : null,
                        path.netConnect(generator.netConnect()).latency(),
                        outcome.heap().perClient(spec.clients())),
                timeline.phases(),
                timeline.series(),
                watch.vitals.series(),
                ruling.doubts().isEmpty() ? null : ruling.doubts(),
                measured.faults().summary(faultsListed),
                feed == null ? null : feed.spread().latency(),
                feed == null ? null : feed.summary(),
                steps(measured.connecting()),
                streams == null ? null : streams.firstToken().latency(),
                streams == null ? null : streams.tokenGap().latency(),
                streams == null ? null : streams.counts(),
                groups == null ? null : groups.results(),
                outcome.workers().isEmpty() ? null : outcome.workers());
    }

    private static List<BadClients> badClients(Map<Misbehaviour, Audit> audits) {
        List<BadClients> all = new ArrayList<>();
        new TreeMap<>(audits)
                .forEach((kind, audit) -> all.add(new BadClients(
                        kind.label(),
                        audit.subscribers(),
                        audit.delivery(),
                        audit.latency().latency(),
                        audit.catchUp().latency())));
        return all;
    }

    /** Null if the clients were spared. */
    private @Nullable Hardship hardship(List<BadClients> bad, Times afterStorm) {
        Distance distance =
                PacketLoss.of(spec).map(PacketLoss::distance).orElseGet(() -> Network.distance(spec.settings()));
        boolean near = distance.equals(Distance.NONE);
        return near && !topology.hasFaults()
                ? null
                : new Hardship(near ? null : distance, bad, afterStorm.latency(), path.measured(spec));
    }

    private static @Nullable List<StepTime> steps(ShardResult.Connecting connecting) {
        List<StepTime> steps = new ArrayList<>();
        connecting.steps().forEach((name, times) -> steps.add(new StepTime(name, times.missing(), times.arrived())));
        return steps.isEmpty() ? null : steps;
    }

    private Handshakes handshakes(ShardResult.Connecting connecting) {
        Optional<Timeline.Span> connect = timeline.span(Phase.CONNECT);
        // Clients may start before the phase's clock does, so each cost is over the connections that it covers.
        Double cpuMicros = connect.filter(
                        span -> span.growth(reading -> reading.traffic().opened()) >= FEWEST_FOR_CPU)
                .map(span -> Figures.ratio(
                        watch.connectCpuSeconds(span),
                        (double) span.growth(reading -> reading.traffic().opened()),
                        1e6))
                .orElse(null);
        Double bytes = connect.map(span -> span.to().traffic())
                .map(all -> Figures.ratio((double) (all.bytesIn() + all.bytesOut()), (double) all.opened(), 1))
                .orElse(null);
        return new Handshakes(connecting.negotiated(), connecting.tls().latency(), cpuMicros, bytes);
    }

    private Wire wire(ShardResult measured, long received) {
        Timeline.Span span = timeline.loadAndDrain();
        Packets overhead = measured.channelOverhead();
        long bytesIn = span.growth(reading -> reading.traffic().bytesIn()) + overhead.bytesIn();
        long bytesOut = span.growth(reading -> reading.traffic().bytesOut()) + overhead.bytesOut();
        // Where clients send straight to each other, what one sends is what another receives.
        boolean direct = topology.has(Route.Direct.class);
        return new Wire(
                bytesIn,
                bytesOut,
                Figures.ratio((double) (direct ? bytesIn : bytesIn + bytesOut), (double) received, 1),
                span.growth(reading -> reading.traffic().reads()) + overhead.packetsIn(),
                span.to().traffic().mostOpen(),
                span.to().traffic().opened(),
                measured.totals().disconnects().count(),
                timeline.steady().map(Results::steady).orElse(null));
    }

    private static Wire.Steady steady(Timeline.Span span) {
        return new Wire.Steady(
                Figures.round(span.seconds()),
                span.growth(reading -> reading.traffic().bytesIn()),
                span.growth(reading -> reading.traffic().bytesOut()),
                span.growth(reading -> reading.traffic().reads()));
    }

    private List<String> troubles(ShardResult measured, Delivery delivery, ServerCost cost) {
        List<String> troubles = new ArrayList<>();
        if (cost.exit() != null) {
            troubles.add("the server " + cost.exit());
        }
        Optional.ofNullable(measured.feed()).map(FeedResult::trouble).ifPresent(troubles::add);
        Progress totals = measured.totals();
        Publishes answers = measured.answers().publishes();
        Publishes publishes = measured.messages().publishes().plus(answers);
        // A message that was lost is never answered, which is no fault of its own.
        long notTaken = publishes.scheduled()
                - publishes.accepted()
                - Math.min(
                        answers.unsent(),
                        measured.messages().delivery().lost()
                                + measured.messages().heldUp());
        StreamResult streams = measured.streams();
        if (streams != null) {
            troubles.addAll(streams.troubles());
            add(troubles, new Failures(publishes.unsent(), null), "requests were not sent");
            return troubles;
        }
        Failures why = totals.publishFailures().count() > 0
                ? totals.publishFailures()
                : totals.breaks().retries();
        add(troubles, new Failures(notTaken, why.firstCause()), "publishes were not accepted");
        add(troubles, totals.connectFailures(), "clients could not connect");
        if (topology.has(Route.Direct.class) || topology.has(Route.Gateway.class)) {
            add(troubles, totals.disconnects(), "data channels broke");
        } else {
            boolean missing = delivery.pending() > 0
                    && !spec.settings().objective().faults(delivery).isEmpty();
            totals.breaks().trouble(topology.polls(), missing).ifPresent(troubles::add);
        }
        return troubles;
    }

    private static void add(List<String> troubles, Failures failures, String what) {
        if (failures.count() > 0) {
            troubles.add(String.format(
                    Locale.ROOT,
                    "%,d %s%s",
                    failures.count(),
                    what,
                    failures.cause().map(cause -> ": " + cause).orElse("")));
        }
    }
}
