package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.pushbench.lab.experiment.Experiment;
import dev.pushbench.lab.plan.RunSpec;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Simulation;
import java.util.ArrayList;
import java.util.List;

/** Makes a plan's runs one after another, and asserts that none has a fault. */
public final class PlanSimulation extends Simulation {
    private static final String AUDIT = "audit";

    private final Experiment experiment = Launch.openExperiment();

    public PlanSimulation() {
        List<List<PopulationBuilder>> stages = new ArrayList<>();
        List<ChainBuilder> releasePrevious = List.of();
        for (RunSpec spec : experiment.batch()) {
            PushProtocol push = new PushProtocol(experiment, spec);
            Scenarios scenarios = new Scenarios(spec, push);
            stages.add(List.of(scenarios.preparation(releasePrevious)));
            stages.add(scenarios.users());
            releasePrevious = List.of(push.release());
        }
        stages.add(List.of(audit()));

        PopulationBuilder chain = stages.get(0).get(0);
        for (List<PopulationBuilder> stage : stages.subList(1, stages.size())) {
            chain = chain.andThen(stage);
        }
        setUp(chain).assertions(details(AUDIT).failedRequests().count().is(0L));
    }

    @Override
    public void before() {
        Launch.start(experiment);
    }

    private PopulationBuilder audit() {
        Step enterFindings = Step.silent((session, log) -> PushProtocol.conduct(() -> Launch.complete(experiment)
                .forEach(finding -> log.add(
                        AUDIT,
                        0,
                        finding.objection()
                                .map(why -> finding.subject() + ": " + why)
                                .orElse(null)))));
        return scenario(AUDIT).exec(enterFindings).injectOpen(atOnceUsers(1));
    }
}
