package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Agreements;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.Handshakes;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.Wire;
import dev.pushbench.rtc.Packets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Turns what a run gathered into its stored result. */
public final class Results {
    /** With fewer connections, what the server does anyway outweighs them. */
    private static final int FEWEST_FOR_CPU = 20;

    /** A generator that heard nothing for this long was not behind with its reading. */
    private static final Duration CLEAR_SILENCE = Duration.ofSeconds(1);

    private final Stage stage;
    private final Cast cast;
    private final Timeline timeline;
    private final ServerWatch watch;
    private final @Nullable Pinger pinger;

    Results(Stage stage, Cast cast, Timeline timeline, ServerWatch watch, @Nullable Pinger pinger) {
        this.stage = stage;
        this.cast = cast;
        this.timeline = timeline;
        this.watch = watch;
        this.pinger = pinger;
    }

    /** The result of a run that gave no figures. */
    public static RunResult unmeasured(RunSpec spec, String error) {
        return new RunResult(
                spec.id(),
                spec.scenarioName(),
                spec.transport().label(),
                spec.target(),
                spec.settings().find(Setting.ENGINES).orElse(null),
                spec.clients(),
                spec.variant(),
                spec.repeat(),
                spec.ownSettings(),
                Verdict.FAIL,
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
                null);
    }

    RunResult measured(Histogram loopLag, long generatorHeapBytes) {
        RunSpec spec = stage.spec;
        Topic.Audit messages = audit(false);
        Topic.Audit answers = audit(true);
        Topic.Audit all = messages.plus(answers);
        Timeline.Span load = timeline.span(Phase.LOAD).orElseThrow();
        Histogram latency = stage.latency.total();
        Histogram netLatency = stage.netLatency.total();
        List<BadClients> bad = cast.ordeals.badClients();
        long received = all.delivery().received()
                + bad.stream().mapToLong(group -> group.delivery().received()).sum();
        ServerCost cost = watch.cost(timeline, received);
        Judge.Ruling ruling = Judge.rule(
                spec.settings().objective(),
                new Judge.Evidence(
                        all.delivery(),
                        bad,
                        troubles(messages, answers, cost),
                        cost.exit() != null,
                        stage.disconnects.count() == 0
                                && timeline.silenceAtEnd().compareTo(CLEAR_SILENCE.plus(Conductor.pollWait(spec))) >= 0,
                        latency,
                        netLatency,
                        timeline.seriesUnderLoad(),
                        Conductor.pollWait(spec)));
        Optional<String> shortage = stage.site.memoryShortage();
        if (shortage.isPresent() && cost.exit() == null) {
            ruling = ruling.invalid(shortage.get() + "; give it more memory, or fewer clients or smaller messages");
        }
        return new RunResult(
                spec.id(),
                spec.scenarioName(),
                spec.transport().label(),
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
                all.delivery(),
                all.publishes(),
                timeline.steady().orElse(load).perSecond(Timeline.Reading::received),
                Latency.of(latency, messages.neverArrived()),
                Latency.of(stage.answerLatency.total(), answers.neverArrived()),
                Latency.of(stage.connectTime.total(), stage.connectFailures.count()),
                handshakes(),
                pinger == null ? null : pinger.roundTrips(Phase.IDLE),
                pinger == null ? null : pinger.roundTrips(Phase.LOAD),
                wire(received),
                stage.recoveries.summary(),
                cast.ordeals.summary(),
                cost,
                new GeneratorLoad(
                        stage.loops.all().size(),
                        Figures.round(load.perSecond(Timeline.Reading::ownCpuNanos) / 1e9),
                        Latency.of(stage.lateness.total(), 0),
                        Latency.of(loopLag, 0),
                        generatorHeapBytes,
                        Latency.of(netLatency, 0)),
                timeline.phases(),
                timeline.series(),
                watch.vitals.series(),
                ruling.doubts().isEmpty() ? null : ruling.doubts());
    }

    private Topic.Audit audit(boolean answers) {
        return cast.topics.stream()
                .filter(topic -> topic.answers == answers)
                .map(Topic::audit)
                .reduce(Topic.Audit.NONE, Topic.Audit::plus);
    }

    private Handshakes handshakes() {
        Agreements agreed = stage.site.agreements();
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
        return new Handshakes(agreed.negotiated(), Latency.of(agreed.tlsMicros(), 0), cpuMicros, bytes);
    }

    private Wire wire(long received) {
        Timeline.Span span = timeline.loadAndDrain();
        Packets overhead = stage.channelOverhead.total();
        long bytesIn = span.growth(reading -> reading.traffic().bytesIn()) + overhead.bytesIn();
        long bytesOut = span.growth(reading -> reading.traffic().bytesOut()) + overhead.bytesOut();
        // Where clients send straight to each other, what one sends is what another receives.
        boolean direct = stage.spec.scenario().isPeerToPeer() && !stage.spec.hasGateway();
        return new Wire(
                bytesIn,
                bytesOut,
                Figures.ratio((double) (direct ? bytesIn : bytesIn + bytesOut), (double) received, 1),
                span.growth(reading -> reading.traffic().reads()) + overhead.packetsIn(),
                span.to().traffic().mostOpen(),
                span.to().traffic().opened(),
                stage.disconnects.count(),
                timeline.steady().map(Results::steady).orElse(null));
    }

    private static Wire.Steady steady(Timeline.Span span) {
        return new Wire.Steady(
                Figures.round(span.seconds()),
                span.growth(reading -> reading.traffic().bytesIn()),
                span.growth(reading -> reading.traffic().bytesOut()),
                span.growth(reading -> reading.traffic().reads()));
    }

    private List<String> troubles(Topic.Audit messages, Topic.Audit answers, ServerCost cost) {
        List<String> troubles = new ArrayList<>();
        if (cost.exit() != null) {
            troubles.add("the server " + cost.exit());
        }

        Publishes publishes = messages.plus(answers).publishes();
        // A message that was lost is never answered, which is no fault of its own.
        long notTaken = publishes.scheduled()
                - publishes.accepted()
                - Math.min(answers.publishes().unsent(), messages.neverArrived());
        add(
                troubles,
                notTaken,
                "publishes were not accepted",
                stage.publishFailures.count() > 0 ? stage.publishFailures : stage.recoveries.retries);
        add(troubles, stage.connectFailures.count(), "clients could not connect", stage.connectFailures);
        if (stage.spec.scenario().isPeerToPeer()) {
            add(troubles, stage.disconnects.count(), "data channels broke", stage.disconnects);
        } else {
            Delivery delivery = messages.plus(answers).delivery();
            boolean missing = delivery.pending() > 0
                    && !stage.spec.settings().objective().faults(delivery).isEmpty();
            stage.recoveries.trouble(stage.spec.transport().isPoll(), missing).ifPresent(troubles::add);
        }
        return troubles;
    }

    private static void add(List<String> troubles, long count, String what, Stage.Mishaps mishaps) {
        if (count > 0) {
            troubles.add(String.format(
                    Locale.ROOT,
                    "%,d %s%s",
                    count,
                    what,
                    mishaps.firstCause().map(cause -> ": " + cause).orElse("")));
        }
    }
}
