package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import java.util.function.Consumer;

/** A plan with its target files read, and without the runs that they cannot take. */
record FittedPlan(Plan plan, TargetRegistry registry) {
    static FittedPlan of(Options options, Consumer<String> notices) {
        options.livePort(); // A wrong one is told before anything is written.
        Plan written = Planner.plan(
                options,
                begun -> options.out()
                        .filter(folder -> ResultStore.holds(folder, begun.info()))
                        .isPresent());
        TargetRegistry registry = new TargetRegistry(written);
        return new FittedPlan(
                registry.fit(
                        options.leavesTargetsToBuiltInPlan()
                                ? registry.withoutMissingRuntimes(written, notices)
                                : written),
                registry);
    }
}
