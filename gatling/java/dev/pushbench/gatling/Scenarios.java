package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.nothingFor;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.run.Phase;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Topology;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.OpenInjectionStep;
import io.gatling.javaapi.core.PopulationBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The virtual users of one run. */
final class Scenarios {
    /** No more than this connect in one go, since macOS queues only 128 waiting connections. */
    private static final int SMALL_CROWD = 100;

    private final RunSpec spec;
    private final PlanProtocol push;

    Scenarios(RunSpec spec, PlanProtocol push) {
        this.spec = spec;
        this.push = push;
    }

    /** What comes before any of its clients. */
    ChainBuilder preparation() {
        return push.begin()
                .exec(push.perform(Phase.beforeClients(spec.scenarioTraits().arrivesUnderLoad())));
    }

    /** The user that leads through the phases goes on to {@code next} once the others have left. */
    List<PopulationBuilder> users(ChainBuilder next) {
        List<PopulationBuilder> users = new ArrayList<>();
        // Workers drive their own users. Otherwise only the sizes are kept, so that a long plan holds one topology at a
        // time.
        if (!spec.settings().has(Setting.WORKERS)) {
            Topology.of(spec).groups().forEach(group -> users.add(many(group.name(), actions(group), arrivals(group))));
        }
        if (spec.settings().flag(Setting.PING)) {
            users.add(one("ping", List.of(push.pingThroughout())));
        }
        users.add(one(
                "phases",
                List.of(
                        push.perform(Phase.besideClients(spec.scenarioTraits().arrivesUnderLoad())),
                        push.audit(),
                        push.release(),
                        next)));
        return users;
    }

    private List<ChainBuilder> actions(Group group) {
        List<ChainBuilder> actions = new ArrayList<>(
                List.of(push.asMemberOf(group.name()), push.connect(), push.publishOnSchedule(), push.listen()));
        if (group.role() != Group.Role.BACKEND) {
            actions.add(push.checkCompleteness());
        }
        actions.add(push.leave());
        return actions;
    }

    private static List<OpenInjectionStep> arrivals(Group group) {
        List<Integer> waves = group.arrivals().waves();
        Duration span = group.arrivals().span();
        List<OpenInjectionStep> steps = new ArrayList<>();
        for (int wave : waves) {
            if (!steps.isEmpty()) {
                steps.add(nothingFor(span.dividedBy(waves.size() - 1)));
            }
            steps.add(atOnceUsers(wave));
        }
        if (steps.isEmpty()) {
            int size = group.participants().size();
            // Gatling ramps over whole seconds.
            long seconds = (long) Math.ceil(span.toMillis() / 1000.0);
            steps.add(
                    span.isZero() || (size <= SMALL_CROWD && span.toMillis() <= SMALL_CROWD)
                            ? atOnceUsers(size)
                            : rampUsers(size).during(Math.max(1, seconds)));
        }
        return steps;
    }

    private PopulationBuilder one(String role, List<ChainBuilder> actions) {
        return many(role, actions, List.of(atOnceUsers(1)));
    }

    private PopulationBuilder many(String role, List<ChainBuilder> actions, List<OpenInjectionStep> arrivals) {
        return scenario(spec.id() + " " + role).exec(actions).injectOpen(arrivals);
    }
}
