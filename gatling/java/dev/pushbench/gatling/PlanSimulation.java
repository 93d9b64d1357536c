package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.pushbench.lab.experiment.Experiment;
import dev.pushbench.lab.plan.RunSpec;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Simulation;
import java.util.List;
import java.util.stream.Stream;

/** Makes a plan's runs one after another, and asserts that none has a fault. */
public final class PlanSimulation extends Simulation {
    private static final String AUDIT = "audit";

    private final Experiment experiment = Launch.openExperiment();

    public PlanSimulation() {
        // The topology of a run that is too large may itself not fit in memory.
        List<RunSpec> batch = experiment.fitsThisMachine() ? experiment.batch() : List.of();
        List<Scenarios> runs = batch.stream()
                .map(spec -> new Scenarios(spec, new PlanProtocol(experiment, spec)))
                .toList();
        // Gatling takes a second to start a stage, so each run's stage ends by preparing the next.
        List<ChainBuilder> between = Stream.concat(runs.stream().map(Scenarios::preparation), Stream.of(audit()))
                .toList();
        PopulationBuilder chain = scenario("preparation").exec(between.get(0)).injectOpen(atOnceUsers(1));
        for (int run = 0; run < runs.size(); run++) {
            chain = chain.andThen(runs.get(run).users(between.get(run + 1)));
        }
        setUp(chain).assertions(details(AUDIT).failedRequests().count().is(0L));
    }

    @Override
    public void before() {
        Launch.start(experiment);
    }

    private ChainBuilder audit() {
        return PlanProtocol.silent((session, log) -> Step.blocking(() -> Launch.complete(experiment)
                .forEach(finding -> log.add(
                        AUDIT,
                        0,
                        finding.objection()
                                .map(why -> finding.subject() + ": " + why)
                                .orElse(null)))));
    }
}
