package dev.pushbench.lab.run;

import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.WorkerResult;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Names the worker that held a run up. */
final class WorkerBlame {
    private WorkerBlame() {}

    static VerdictEvaluator.Ruling applied(VerdictEvaluator.Ruling ruling, List<WorkerResult> workers) {
        WorkerResult slowest = workers.stream()
                .max(Comparator.comparingDouble(WorkerResult::longestPauseMs))
                .orElse(null);
        if (slowest == null) {
            return ruling;
        }
        double pause = slowest.longestPauseMs();
        return ruling.verdict() == Verdict.INVALID && ruling.doubts().contains(Doubt.GENERATOR)
                ? ruling.plus(
                        String.format(Locale.ROOT, "worker %s was furthest behind, by %,.1f ms", slowest.name(), pause))
                : ruling;
    }
}
