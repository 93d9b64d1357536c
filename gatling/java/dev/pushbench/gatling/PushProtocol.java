package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.OpenExperiment;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.shard.OpenUser;
import io.gatling.javaapi.core.Assertion;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.core.Simulation;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Audited actions for a Gatling simulation. Every message carries a stamp, and every subscriber keeps a ledger.
 *
 * <pre>{@code
 * PushProtocol push = pushbench().target("target.yaml").transport("sse").build();
 *
 * ScenarioBuilder readers = scenario("readers").exec(push.subscribe("news"), pause(10), push.leave());
 * ScenarioBuilder backend = scenario("backend").exec(push.publish("news").rate(50).during(20));
 *
 * setUp(push.audit(readers.injectOpen(rampUsers(500).during(10)), backend.injectOpen(atOnceUsers(1))))
 *         .assertions(push.flawless(), push.latency().percentile(99).lt(250));
 * }</pre>
 *
 * <p>A topic given as text may use Gatling's expression language. An action that fails is a failed request in Gatling's
 * report, and marks the session as failed.
 */
public final class PushProtocol {
    private static final String OUTSIDE =
            "every population that uses pushbench's actions must stand inside setUp(push.audit(...))";

    private final PushProtocolBuilder settings;
    private final String name;
    private final UserActions<OpenUser> actions;
    private final AuditEntries entries;
    private volatile Stage stage = Stage.DESCRIBED;
    private volatile @Nullable OpenExperiment experiment;

    private enum Stage {
        DESCRIBED,
        PLANNED,
        RUNNING,
        OVER
    }

    PushProtocol(PushProtocolBuilder settings, String name) {
        this.settings = settings;
        this.name = name;
        this.actions = new UserActions<>(name, OUTSIDE);
        this.entries = new AuditEntries(name);
    }

    /** Begins to describe the server, and how clients reach it. */
    public static PushProtocolBuilder pushbench() {
        return new PushProtocolBuilder();
    }

    /** Connects, and listens behind the user's further steps until it leaves, or else until the audit. */
    public ChainBuilder subscribe(String topic) {
        return subscribe(GatlingSession.expression(topic));
    }

    /** As {@link #subscribe(String)}. */
    public ChainBuilder subscribe(Function<Session, String> topic) {
        return asUser(
                false,
                actions.timed(
                        "subscribe",
                        (user, session) ->
                                whileRunning(user).subscribe(topic.apply(session), settings.credentials(session))));
    }

    /** Publishes on the user's subscription to the topic if that can carry it, and else connects for it. */
    public PublishBuilder publish(String topic) {
        return publish(GatlingSession.expression(topic));
    }

    /** As {@link #publish(String)}. */
    public PublishBuilder publish(Function<Session, String> topic) {
        return new PublishBuilder(this, topic);
    }

    ChainBuilder publish(Function<Session, String> topic, Supplier<Schedule> schedule, Duration span) {
        return asUser(
                true,
                actions.timed(
                        "publish",
                        (user, session) -> whileRunning(user)
                                .publish(topic.apply(session), schedule.get(), span, settings.credentials(session))));
    }

    /** Waits for what was published until now on the user's topics, and closes its connections. */
    public ChainBuilder leave() {
        return asUser(
                false,
                actions.quiet("leave", (user, session) -> whileRunning(user).leave()));
    }

    /** As {@link #leave()}, for one topic. */
    public ChainBuilder leave(String topic) {
        return leave(GatlingSession.expression(topic));
    }

    /** As {@link #leave()}, for one topic. */
    public ChainBuilder leave(Function<Session, String> topic) {
        return asUser(
                false,
                actions.quiet("leave", (user, session) -> whileRunning(user).leave(topic.apply(session))));
    }

    private ChainBuilder asUser(boolean backend, Step step) {
        return actions.admit(() ->
                        stage == Stage.RUNNING ? Optional.of(experiment().run().newUser(backend)) : Optional.empty())
                .exec(step.preparedBy(onEnd -> {
                    if (stage == Stage.DESCRIBED) {
                        throw new LabException(OUTSIDE);
                    }
                }));
    }

    private OpenUser whileRunning(OpenUser user) {
        if (stage != Stage.RUNNING) {
            throw new LabException(OUTSIDE);
        }
        return user;
    }

    private void finish(Step.Log log) {
        stage = Stage.OVER;
        // Only a user that is outside the audit can be in an action now, and it would wait for ever.
        actions.abandon(OUTSIDE);
        try (OpenExperiment ending = experiment()) {
            RunResult result = ending.finish(actions.firstSlip());
            entries.enter(result, ending.objection(result), log);
        }
    }

    /**
     * Runs the populations, and makes the audit when their last user has ended. That writes {@code result.json} and the
     * report, and gives the assertions their figures. All that use this protocol go in here, and this goes in {@code setUp}.
     */
    public PopulationBuilder audit(PopulationBuilder... populations) {
        if (stage != Stage.DESCRIBED || populations.length == 0) {
            throw new IllegalStateException("call audit once, with every population that uses this protocol");
        }
        stage = Stage.PLANNED;
        OpenExperiment.Request request = settings.request(callingSimulation());
        Step begin = Step.quiet(
                        entries.verdict(),
                        (session, log) -> Step.blocking(() -> {
                            experiment().run().begin();
                            stage = Stage.RUNNING;
                        }))
                .preparedBy(onEnd -> open(request, onEnd));
        Step finish = Step.quiet(entries.verdict(), (session, log) -> Step.blocking(() -> finish(log)));
        return scenario(name + ": start")
                .exec(begin)
                .injectOpen(atOnceUsers(1))
                .andThen(populations)
                .andThen(scenario(entries.verdict()).exec(finish).injectOpen(atOnceUsers(1)));
    }

    private static Optional<String> callingSimulation() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(Simulation.class::isAssignableFrom)
                        .reduce((inner, outer) -> outer)
                        .map(Class::getName));
    }

    private void open(OpenExperiment.Request request, Consumer<Runnable> onEnd) {
        OpenExperiment opened = new OpenExperiment(request, System.out::println);
        experiment = opened;
        onEnd.accept(opened::close);
    }

    private OpenExperiment experiment() {
        return requireNonNull(experiment);
    }

    /**
     * Asserts that messages were audited, that every client connected, that the server took every message, and that none
     * was lost, duplicated, reordered, corrupted or misrouted. The settings {@code objective.*} and {@code fail-on} change
     * what passes, as they do for a plan.
     */
    public Assertion flawless() {
        return details(entries.verdict()).failedRequests().count().is(0L);
    }

    /** The deliveries that a subscriber was owed and did not get. Like the other counts, it stops at a million. */
    public Assertion.WithPathAndTarget<Long> lost() {
        return count(Fault.LOST);
    }

    /** The deliveries of a message that the subscriber already had. */
    public Assertion.WithPathAndTarget<Long> duplicated() {
        return count(Fault.DUPLICATED);
    }

    /** The deliveries that came after a later message of the same publisher. */
    public Assertion.WithPathAndTarget<Long> reordered() {
        return count(Fault.REORDERED);
    }

    /** The deliveries with a whole stamp and a wrong body. */
    public Assertion.WithPathAndTarget<Long> corrupted() {
        return count(Fault.CORRUPTED);
    }

    /** The deliveries of a message from another topic. */
    public Assertion.WithPathAndTarget<Long> misrouted() {
        return count(Fault.MISROUTED);
    }

    private Assertion.WithPathAndTarget<Long> count(Fault fault) {
        return details(entries.of(fault)).failedRequests().count();
    }

    /** From when a message was due until a subscriber had it, over those that arrived. */
    public LatencyAssertions latency() {
        return entries.latency();
    }
}
