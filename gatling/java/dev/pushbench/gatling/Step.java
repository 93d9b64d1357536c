package dev.pushbench.gatling;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.run.Observer;
import io.gatling.commons.stats.KO$;
import io.gatling.commons.stats.OK$;
import io.gatling.core.action.Action;
import io.gatling.core.session.GroupBlock;
import io.gatling.core.stats.StatsEngine;
import io.gatling.core.structure.ScenarioContext;
import io.gatling.javaapi.core.ActionBuilder;
import io.gatling.javaapi.core.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A Gatling action that waits for a future. With {@link GatlingSession} it is all that touches Gatling's internal API.
 * Neither may name a type of Netty or SLF4J, since the library has copies of its own under other names.
 */
final class Step implements ActionBuilder {
    private static final Executor BLOCKING = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "lab-phases");
        thread.setDaemon(true);
        return thread;
    });

    private final String name;
    private final BiFunction<Session, Log, CompletableFuture<?>> work;
    private final Consumer<Consumer<Runnable>> setUp;

    /** Adds entries to Gatling's report. Any thread may use it. */
    interface Log {
        void add(String name, Observer.Event event);

        /** An entry that ends now; it failed if there is a failure. */
        default void add(String name, long nanos, @Nullable String failure) {
            add(name, new Observer.Event(System.nanoTime(), nanos, failure));
        }

        /** As a group, which can be asserted on and stays out of the figures for all requests. */
        void addApart(String name, int millis, boolean failed);
    }

    private Step(String name, BiFunction<Session, Log, CompletableFuture<?>> work, Consumer<Consumer<Runnable>> setUp) {
        this.name = name;
        this.work = work;
        this.setUp = setUp;
    }

    /** A step that the report shows only if it fails, which also marks the session as failed. */
    static Step quiet(String name, BiFunction<Session, Log, CompletableFuture<?>> work) {
        return new Step(name, work, onEnd -> {});
    }

    /** A step that the report shows as a request, with the time that the work gives. */
    static Step request(String name, Function<Session, CompletableFuture<Duration>> work) {
        return quiet(
                name, (session, log) -> work.apply(session).thenAccept(time -> log.add(name, time.toNanos(), null)));
    }

    /**
     * Has something done before the first user starts, and after the simulation's {@code before}. It is given a way to
     * have something done when Gatling ends, however it does.
     */
    Step preparedBy(Consumer<Consumer<Runnable>> preparation) {
        return new Step(name, work, preparation);
    }

    /** For work that blocks, which Gatling's threads must not. */
    static CompletableFuture<Void> blocking(Runnable work) {
        return CompletableFuture.runAsync(work, BLOCKING);
    }

    @Override
    public io.gatling.core.action.builder.ActionBuilder asScala() {
        return new io.gatling.core.action.builder.ActionBuilder() {
            @Override
            public Action build(ScenarioContext context, Action next) {
                setUp.accept(last -> context.coreComponents().actorSystem().registerOnTermination(() -> {
                    last.run();
                    return true;
                }));
                return new Waiting(
                        context.coreComponents().statsEngine(),
                        context.coreComponents().clock()::nowMillis,
                        next);
            }
        };
    }

    private record SessionLog(StatsEngine stats, LongSupplier clock, io.gatling.core.session.Session session)
            implements Log {
        @Override
        public void add(String name, Observer.Event event) {
            long end = clock.getAsLong() - (System.nanoTime() - event.nanoTime()) / 1_000_000;
            stats.logResponse(
                    session.scenario(),
                    session.groups(),
                    name,
                    end - Math.round(event.nanos() / 1e6),
                    end,
                    event.failure() == null ? OK$.MODULE$ : KO$.MODULE$,
                    Option.empty(),
                    Option.apply(event.failure()));
        }

        @Override
        public void addApart(String name, int millis, boolean failed) {
            long end = clock.getAsLong();
            GroupBlock group = new GroupBlock(
                    CollectionConverters.asScala(List.of(name)).toList(),
                    end - millis,
                    millis,
                    failed ? KO$.MODULE$ : OK$.MODULE$);
            stats.logGroupEnd(session.scenario(), group, end);
        }
    }

    private final class Waiting implements Action {
        private final StatsEngine stats;
        private final LongSupplier clock;
        private final Action next;

        Waiting(StatsEngine stats, LongSupplier clock, Action next) {
            this.stats = stats;
            this.clock = clock;
            this.next = next;
        }

        @Override
        public void execute(io.gatling.core.session.Session session) {
            Log log = new SessionLog(stats, clock, session);
            long begun = System.nanoTime();
            CompletableFuture.completedFuture(new Session(session))
                    .thenCompose(user -> work.apply(user, log))
                    .whenComplete((done, failure) -> {
                        if (failure != null) {
                            log.add(name, System.nanoTime() - begun, LabException.describe(failure));
                        }
                        next.$bang(failure == null ? session : session.markAsFailed());
                    });
        }

        @Override
        public String name() {
            return "pushbench";
        }

        @Override
        public com.typesafe.scalalogging.Logger logger() {
            return com.typesafe.scalalogging.Logger.apply(Step.class.getName());
        }

        @Override
        @SuppressWarnings("IdentifierName") // Scala gives a trait's field this setter.
        public void com$typesafe$scalalogging$StrictLogging$_setter_$logger_$eq(
                com.typesafe.scalalogging.Logger logger) {}
    }
}
