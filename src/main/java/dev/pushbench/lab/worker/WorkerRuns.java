package dev.pushbench.lab.worker;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.workload.TopologySummary;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The runs that a worker has under way. A warm-up has several at once. */
final class WorkerRuns {
    private final Loops loops;
    private final Map<String, WorkerRun> runs = new ConcurrentHashMap<>();

    WorkerRuns(Loops loops) {
        this.loops = loops;
    }

    TopologySummary prepare(Request.Prepare order) {
        try {
            WorkerRun run = new WorkerRun(order, loops);
            Optional.ofNullable(runs.put(order.run(), run)).ifPresent(WorkerRun::end);
            return run.summary;
        } catch (IOException e) {
            throw new LabException("it cannot write a temporary file: " + e, e);
        }
    }

    WorkerRun get(String name) {
        WorkerRun run = runs.get(name);
        if (run == null) {
            throw new LabException("it had given the run up, having lost touch with the controller");
        }
        return run;
    }

    boolean act(String name, Consumer<WorkerRun> action) {
        action.accept(get(name));
        return true;
    }

    /** Returns whether there was such a run. */
    boolean end(String name) {
        WorkerRun run = runs.remove(name);
        if (run != null) {
            run.end();
        }
        return run != null;
    }

    void endAll() {
        runs.keySet().forEach(this::end);
    }
}
