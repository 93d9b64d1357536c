package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Terms;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Scenario;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Server;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run against one server. A driver gives each {@link Member} its steps while one thread performs the {@link
 * #phases} in order and then calls {@link #finish}.
 */
public final class Run {
    private final Stage stage;
    private final Server server;
    private final Cast cast;
    private final @Nullable Pinger pinger;
    private final Timeline timeline;
    private final ServerWatch watch;
    private final LoopLag loopLag;
    private final Conductor conductor;
    private final boolean measured;
    private @Nullable String error;

    private Run(RunSpec spec, Server server, Loops loops, Observer observer, boolean measured) {
        Site site = new Site(server.target(), server.variables(), Terms.of(spec.settings()));
        this.stage = new Stage(spec, site, loops, observer);
        this.server = server;
        this.measured = measured;
        this.cast = new Cast(stage);
        this.pinger = spec.settings().flag(Setting.PING) && site.protocol().echoes(spec.transport())
                ? new Pinger(stage, cast.everyone().size() + 1, site.topic(cast.topics.size()), cast.ordeals.lastMile())
                : null;
        this.timeline = new Timeline(stage, server);
        this.watch = new ServerWatch(server, new VitalsWatch(stage, cast, server));
        this.loopLag = new LoopLag(stage);
        this.conductor = new Conductor(stage, cast, server, timeline, watch, loopLag, measured);
        timeline.start();
    }

    public static Run measured(RunSpec spec, Server server, Loops loops, Observer observer) {
        return new Run(spec, server, loops, observer, true);
    }

    /** A run that only makes traffic: it neither reads Actuator nor collects garbage. */
    public static Run unmeasured(RunSpec spec, Server server, Loops loops) {
        return new Run(spec, server, loops, Observer.NONE, false);
    }

    /** The phases that come before any client arrives. */
    public static List<Phase> phasesBeforeClients(Scenario scenario) {
        return scenario == Scenario.CONNECTIONS ? List.of(Phase.IDLE) : List.of();
    }

    /** The phases that go on beside the clients. */
    public static List<Phase> phases(Scenario scenario) {
        return scenario == Scenario.CONNECTIONS
                ? List.of(Phase.LOAD, Phase.DRAIN, Phase.AFTER)
                : List.of(Phase.values());
    }

    public RunSpec spec() {
        return stage.spec;
    }

    public List<Member> clients() {
        return Collections.unmodifiableList(cast.clients);
    }

    /** The members that are there to publish. */
    public List<Member> sources() {
        return Collections.unmodifiableList(cast.sources);
    }

    public Optional<Pinger> pinger() {
        return Optional.ofNullable(pinger);
    }

    /** Blocks until the phase is over. After a phase has failed, the rest do nothing. */
    public void perform(Phase phase) {
        if (error != null) {
            return;
        }
        try {
            tellPinger(Phase.WARM_UP);
            conductor.prepare(phase);
            tellPinger(phase);
            conductor.perform(phase);
            tellPinger(Phase.WARM_UP);
            conductor.conclude(phase);
        } catch (LabException e) {
            error = LabException.describe(e);
        }
    }

    /** Pings between phases, while Actuator is read, go to a phase that is not reported. */
    private void tellPinger(Phase phase) {
        if (pinger != null) {
            pinger.enter(phase);
        }
    }

    /** Settles the ledgers and lets the members go. */
    public RunResult finish() {
        stage.drained = true;
        stage.sealed = error == null;
        stage.loops.catchUp();
        timeline.close();
        try {
            if (error != null) {
                String exit = server.exit();
                return Results.unmeasured(stage.spec, exit == null ? error : "the server " + exit);
            }
            long heapBytes = measured ? OwnProcess.collectGarbage() : 0;
            return new Results(stage, cast, timeline, watch, pinger).measured(loopLag.micros(), heapBytes);
        } finally {
            stage.loadStart.completeExceptionally(new LabException("the run was given up"));
            stage.audited.complete(null);
        }
    }
}
