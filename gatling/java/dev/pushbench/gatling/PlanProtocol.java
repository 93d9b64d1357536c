package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.exec;

import dev.pushbench.lab.experiment.RunHost;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.run.Member;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.Phase;
import dev.pushbench.lab.run.Pinger;
import dev.pushbench.lab.run.Run;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * The actions of one run. Gatling's own WebSocket and SSE actions keep whole milliseconds and drop unread messages,
 * so these drive the lab's clients instead, one for each virtual user.
 */
final class PlanProtocol {
    private static final CompletableFuture<Void> NOTHING_TO_DO = CompletableFuture.completedFuture(null);

    private final RunHost host;
    private final RunSpec spec;
    private final String name;
    private final Observer observer;
    private final UserActions<Member> actions;
    private final Semaphore departures = new Semaphore(0);

    /** Empty before and after the run, so that a long plan holds one run's clients at a time. */
    private volatile Optional<Run> run = Optional.empty();

    PlanProtocol(RunHost host, RunSpec spec) {
        this.host = host;
        this.spec = spec;
        this.observer = Observer.of(spec);
        this.name = spec.title().replace("#{", "# {");
        this.actions = new UserActions<>(name, "there was no server");
    }

    /** Gets the server ready, and the clients. */
    ChainBuilder begin() {
        return silent((session, log) -> Step.blocking(() -> run = host.begin(spec, observer)));
    }

    ChainBuilder perform(List<Phase> phases) {
        return silent(
                (session, log) -> Step.blocking(() -> run.ifPresent(current -> phases.forEach(current::perform))));
    }

    /** Settles the ledgers, saves the run's result and enters its sample in Gatling's report. */
    ChainBuilder audit() {
        return silent((session, log) -> Step.blocking(() -> {
            run.map(Run::finish).ifPresent(host::record);
            enter(log, "publish", observer.publishes());
            enter(log, "delivery", observer.deliveries());
        }));
    }

    private void enter(Step.Log log, String what, Observer.Kind kind) {
        String entry = name + ": " + what + (kind.isSample() ? " (sample)" : "");
        kind.take().forEach(event -> log.add(entry, event));
    }

    /** Waits until the run's members have left, and forgets the run. */
    ChainBuilder release() {
        return silent((session, log) -> Step.blocking(() -> {
            run.ifPresent(current -> departures.acquireUninterruptibly(
                    current.clients().size() + current.sources().size()));
            run = Optional.empty();
        }));
    }

    /** Makes each virtual user the next member of the group with that name. */
    ChainBuilder asMemberOf(String group) {
        AtomicInteger taken = new AtomicInteger();
        return actions.admit(() -> run.map(current -> current.group(group).get(taken.getAndIncrement())));
    }

    ChainBuilder connect() {
        return exec(actions.timed("connect", (member, session) -> timed(member::connect)));
    }

    ChainBuilder publishOnSchedule() {
        return exec(actions.quiet("publish", (member, session) -> member.publish()));
    }

    ChainBuilder listen() {
        return exec(actions.quiet("listen", (member, session) -> member.stay()));
    }

    ChainBuilder checkCompleteness() {
        return exec(actions.timed("complete", (member, session) -> timed(member::checkCompleteness)));
    }

    ChainBuilder leave() {
        return exec(actions.quiet(
                "leave", (member, session) -> member.leave().whenComplete((left, failure) -> departures.release())));
    }

    ChainBuilder pingThroughout() {
        return silent(
                (session, log) -> run.flatMap(Run::pinger).map(Pinger::ping).orElse(NOTHING_TO_DO));
    }

    /** A step that the report does not show. Its failure is a bug, and stops the simulation. */
    static ChainBuilder silent(BiFunction<Session, Step.Log, CompletableFuture<?>> work) {
        return exec(Step.quiet(
                "pushbench",
                (session, log) -> CompletableFuture.completedFuture(session)
                        .thenCompose(user -> work.apply(user, log))
                        .exceptionallyCompose(bug -> {
                            Launch.abort(bug);
                            return new CompletableFuture<>();
                        })));
    }

    private static CompletableFuture<Duration> timed(Supplier<CompletableFuture<Void>> step) {
        long begun = System.nanoTime();
        return step.get().thenApply(done -> Duration.ofNanos(System.nanoTime() - begun));
    }
}
