package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code result.json}.
 *
 * @param commit the git commit of the build, ending in {@code -dirty} if it had uncommitted changes
 * @param complete false while runs are still to come
 * @param command repeats the measurement
 * @param error why the plan stopped early
 */
public record Result(
        int format,
        String version,
        @Nullable String commit,
        Instant startedAt,
        boolean complete,
        String command,
        PlanInfo plan,
        Machine machine,
        List<RunResult> runs,
        List<Capacity> capacities,
        @Nullable String error) {

    public static final int FORMAT = 1;

    public Result withRun(RunResult run) {
        return with(append(runs, run), capacities, false, null);
    }

    public Result withCapacity(Capacity capacity) {
        return with(runs, append(capacities, capacity), false, null);
    }

    /** The same runs under a plan that differs only in what does not bear on them, such as its name or audience. */
    public Result resumedAs(Result fresh) {
        return new Result(
                format,
                version,
                commit,
                startedAt,
                complete,
                fresh.command,
                fresh.plan,
                machine,
                runs,
                capacities,
                error);
    }

    /** Without why it stopped last time, and without a run that lost a worker, which is made again. */
    @API(status = INTERNAL)
    public Result withoutError() {
        return with(runs.stream().filter(run -> !run.lostAWorker()).toList(), capacities, false, null);
    }

    public Result completed() {
        return with(runs, capacities, true, null);
    }

    public Result stoppedBy(String reason) {
        return with(runs, capacities, false, reason);
    }

    private Result with(List<RunResult> runs, List<Capacity> capacities, boolean complete, @Nullable String error) {
        return new Result(
                format, version, commit, startedAt, complete, command, plan, machine, runs, capacities, error);
    }

    private static <T> List<T> append(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
