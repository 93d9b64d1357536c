package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.nothingFor;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.run.Run;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.OpenInjectionStep;
import io.gatling.javaapi.core.PopulationBuilder;
import java.util.ArrayList;
import java.util.List;

/** The virtual users of one run. */
final class Scenarios {
    /** No more than this connect in one go, since macOS queues only 128 waiting connections. */
    private static final int SMALL_CROWD = 100;

    private final RunSpec spec;
    private final PushProtocol push;

    Scenarios(RunSpec spec, PushProtocol push) {
        this.spec = spec;
        this.push = push;
    }

    /** What comes before any of its clients. */
    ChainBuilder preparation() {
        return push.begin().exec(push.perform(Run.phasesBeforeClients(spec.scenario())));
    }

    /** The user that leads through the phases goes on to {@code next} once the others have left. */
    List<PopulationBuilder> users(ChainBuilder next) {
        List<PopulationBuilder> users = new ArrayList<>(
                switch (spec.scenario()) {
                    case BROADCAST -> List.of(backend(), many("subscribers", listener(), arrivals()));
                    case IOT ->
                        List.of(
                                many("devices", speaker(push.asSource()), arrivals()),
                                many("subscribers", listener(), arrivals()));
                    case GATEWAY ->
                        List.of(
                                many("senders", speaker(push.asClient()), arrivals()),
                                many(
                                        "receivers",
                                        speaker(push.asSource()),
                                        List.of(atOnceUsers(spec.gateway().receivers(spec.clients())))));
                    case CHAT, ROOMS, MESH, ECHO, CONNECTIONS ->
                        List.of(many("clients", speaker(push.asClient()), arrivals()));
                });
        if (spec.settings().flag(Setting.PING)) {
            users.add(one("ping", List.of(push.pingThroughout())));
        }
        users.add(
                one("phases", List.of(push.perform(Run.phases(spec.scenario())), push.audit(), push.release(), next)));
        return users;
    }

    private PopulationBuilder backend() {
        return one(
                "backend",
                List.of(push.asSource(), push.connect(), push.publishOnSchedule(), push.listen(), push.leave()));
    }

    private List<ChainBuilder> listener() {
        return List.of(push.asClient(), push.connect(), push.listen(), push.checkCompleteness(), push.leave());
    }

    private List<ChainBuilder> speaker(ChainBuilder role) {
        return List.of(
                role, push.connect(), push.publishOnSchedule(), push.listen(), push.checkCompleteness(), push.leave());
    }

    private List<OpenInjectionStep> arrivals() {
        List<OpenInjectionStep> steps = new ArrayList<>();
        for (int wave : spec.waves()) {
            if (!steps.isEmpty()) {
                steps.add(nothingFor(spec.settings().time(Setting.WAVE_EVERY)));
            }
            steps.add(atOnceUsers(wave));
        }
        if (steps.isEmpty()) {
            // Gatling ramps over whole seconds.
            long seconds = (long) Math.ceil(spec.arrivalTime().toMillis() / 1000.0);
            steps.add(
                    spec.clients() <= SMALL_CROWD && spec.arrivalTime().toMillis() <= SMALL_CROWD
                            ? atOnceUsers(spec.clients())
                            : rampUsers(spec.clients()).during(Math.max(1, seconds)));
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
