package dev.pushbench.lab.experiment;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.Notices;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Says which runs a plan would make and how long they would take. It starts no server and writes no file. */
@API(status = INTERNAL)
public final class DryRun {
    private DryRun() {}

    /** Fails with whatever would stop the plan before its first server. */
    public static void describe(Options options, Consumer<String> out) {
        FittedPlan fitted = Notices.sentTo(out, () -> FittedPlan.of(options, out));
        Plan plan = fitted.plan();
        Optional<Result> earlier = options.out().flatMap(folder -> ResultStore.resumable(folder, plan.info()));
        List<RunSpec> left = earlier.map(result -> notIn(result, plan)).orElseGet(plan::runs);
        List<Duration> times = plan.isSearch()
                ? left.stream()
                        .map(first -> new PlannedSearch(first).expectedTime(fitted.registry()))
                        .toList()
                : new ServerSchedule(left, fitted.registry()).expectedTimes();
        for (int index = 0; index < left.size(); index++) {
            out.accept(String.format(Locale.ROOT, "%12s  %s", Text.time(times.get(index)), describe(left.get(index))));
        }
        plan.absences()
                .forEach(absence -> out.accept("Left out, since its server cannot take it: " + describe(absence)));
        int done = plan.runs().size() - left.size();
        out.accept(plan.name() + ": " + Text.count(left.size())
                + (plan.isSearch()
                        ? " search" + (left.size() == 1 ? "" : "es")
                        : " run" + (left.size() == 1 ? "" : "s"))
                + (done == 0 ? "" : " beside the " + Text.count(done) + " already done") + ", about "
                + Text.time(times.stream().reduce(Duration.ZERO, Duration::plus)) + ". Nothing was run.");
        Preflight.here(plan.settings()).require(plan);
    }

    private static List<RunSpec> notIn(Result result, Plan plan) {
        Set<String> ids = result.runs().stream().map(RunResult::id).collect(Collectors.toSet());
        Set<SearchKey> searches =
                result.capacities().stream().map(SearchKey::of).collect(Collectors.toSet());
        return plan.runs().stream()
                .filter(run -> run.isSearch() ? !searches.contains(SearchKey.of(run)) : !ids.contains(run.id()))
                .toList();
    }

    private static String describe(RunSpec run) {
        return run.isSearch()
                ? run.id() + ", a search up to " + Text.count(run.searchLimit(), "client") + " in about "
                        + Text.count(new PlannedSearch(run).expectedSteps(), "step")
                : run.id();
    }

    private static String describe(Absence absence) {
        return Stream.of(
                        absence.scenario(),
                        absence.target() + "/" + absence.transport(),
                        absence.engine(),
                        absence.variant())
                .filter(part -> part != null && !part.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
