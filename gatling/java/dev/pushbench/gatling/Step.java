package dev.pushbench.gatling;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.run.Observer;
import io.gatling.commons.stats.KO$;
import io.gatling.commons.stats.OK$;
import io.gatling.core.action.Action;
import io.gatling.core.stats.StatsEngine;
import io.gatling.core.structure.ScenarioContext;
import io.gatling.javaapi.core.ActionBuilder;
import io.gatling.javaapi.core.Session;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import scala.Option;

/** A Gatling action that waits for a future. It is the only class that touches Gatling's internal API. */
final class Step implements ActionBuilder {
    private final BiFunction<Session, Log, CompletableFuture<?>> work;

    /** Adds an entry to Gatling's report. Any thread may use it. */
    interface Log {
        void add(String name, Observer.Event event);

        /** An entry that ends now; it failed if there is a failure. */
        default void add(String name, long nanos, @Nullable String failure) {
            add(name, new Observer.Event(System.nanoTime(), nanos, failure));
        }
    }

    private Step(BiFunction<Session, Log, CompletableFuture<?>> work) {
        this.work = work;
    }

    /** A step that the report does not show. Its failure is a bug, and stops the simulation. */
    static Step silent(BiFunction<Session, Log, CompletableFuture<?>> work) {
        return new Step(work);
    }

    /** A step that the report shows as a request, with its time and outcome. */
    static Step request(String name, Function<Session, CompletableFuture<?>> work) {
        return new Step((session, log) -> {
            long begun = System.nanoTime();
            return work.apply(session).handle((done, failure) -> {
                log.add(name, System.nanoTime() - begun, failure == null ? null : LabException.describe(failure));
                return true;
            });
        });
    }

    @Override
    public io.gatling.core.action.builder.ActionBuilder asScala() {
        return new io.gatling.core.action.builder.ActionBuilder() {
            @Override
            public Action build(ScenarioContext context, Action next) {
                return new Waiting(
                        context.coreComponents().statsEngine(),
                        context.coreComponents().clock()::nowMillis,
                        next);
            }
        };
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
            Log log = (name, event) -> {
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
            };
            CompletableFuture.completedFuture(new Session(session))
                    .thenCompose(user -> work.apply(user, log))
                    .whenComplete((done, failure) -> {
                        if (failure == null) {
                            next.$bang(session);
                        } else {
                            Launch.abort(failure);
                        }
                    });
        }

        @Override
        public String name() {
            return "pushbench";
        }

        @Override
        public com.typesafe.scalalogging.Logger logger() {
            return com.typesafe.scalalogging.Logger.apply(LoggerFactory.getLogger(Step.class));
        }

        @Override
        @SuppressWarnings("IdentifierName") // Scala gives a trait's field this setter.
        public void com$typesafe$scalalogging$StrictLogging$_setter_$logger_$eq(
                com.typesafe.scalalogging.Logger logger) {}
    }
}
