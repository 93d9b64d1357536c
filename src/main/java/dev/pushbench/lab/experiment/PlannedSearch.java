package dev.pushbench.lab.experiment;

import dev.pushbench.lab.experiment.CapacitySearch.Miss;
import dev.pushbench.lab.plan.Conditions;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TrafficLimits;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.RunResult;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** One search of a plan. It turns the sizes that {@link CapacitySearch} asks for into runs like its first. */
record PlannedSearch(RunSpec first) {
    private static final Duration FORK_START = Duration.ofSeconds(5);

    RunSpec step(int clients, int attempt) {
        return withClients(clients).at(first.repeat(), attempt);
    }

    int expectedSteps() {
        return CapacitySearch.expectedSteps(first.clients(), first.searchLimit(), precision());
    }

    Duration expectedTime(TargetRegistry registry) {
        return new ServerSchedule(List.of(first), registry)
                .expectedTime()
                .plus(FORK_START)
                .multipliedBy(expectedSteps());
    }

    Capacity run(Function<RunSpec, RunResult> runner, Preflight machine) {
        CapacitySearch.Steps steps = new CapacitySearch.Steps() {
            @Override
            public RunResult run(int clients, int attempt) {
                return runner.apply(step(clients, attempt));
            }

            @Override
            public boolean measuresAnyone(int clients) {
                RunSpec spec = withClients(clients);
                return TrafficLimits.fillsEveryGroup(spec)
                        && !Conditions.leavesNoneHealthy(spec)
                        && spec.audience() != 0;
            }
        };
        CapacitySearch.Outcome outcome = new CapacitySearch(
                        steps, first.settings().objective(), precision())
                .find(first.clients(), ceiling(machine));
        RunResult best = outcome.best();
        Miss end = outcome.end();
        return new Capacity(
                first.scenarioName(),
                first.transportName(),
                first.target(),
                best == null ? first.settings().find(Setting.ENGINES).orElse(null) : best.engine(),
                first.variant(),
                first.repeat(),
                best == null ? 0 : best.clients(),
                end.limit() == Capacity.Limit.GENERATOR
                        || end.limit() == Capacity.Limit.FILE_LIMIT
                        || end.limit() == Capacity.Limit.SEARCH_RANGE,
                end.limit(),
                best == null ? null : best.id(),
                end.detail(),
                end.group());
    }

    /** The fewest clients that cannot even be tried. */
    private Miss ceiling(Preflight machine) {
        int most = first.searchLimit();
        if (machine.obstacle(withClients(most)).isEmpty()) {
            return new Miss(
                    most + 1,
                    Capacity.Limit.SEARCH_RANGE,
                    String.format(Locale.ROOT, "the search ends at %,d clients", most));
        }
        int possible = first.clients();
        int impossible = most;
        while (impossible - possible > 1) {
            int middle = (possible + impossible) / 2;
            if (machine.obstacle(withClients(middle)).isEmpty()) {
                possible = middle;
            } else {
                impossible = middle;
            }
        }
        RunSpec blocked = withClients(impossible);
        Capacity.Limit limit =
                machine.socketObstacle(blocked).isPresent() ? Capacity.Limit.FILE_LIMIT : Capacity.Limit.GENERATOR;
        return new Miss(impossible, limit, machine.obstacle(blocked).orElseThrow());
    }

    private double precision() {
        return first.settings().number(Setting.SEARCH_PRECISION);
    }

    private RunSpec withClients(int clients) {
        return first.with(Setting.CLIENTS, String.valueOf(clients));
    }
}
