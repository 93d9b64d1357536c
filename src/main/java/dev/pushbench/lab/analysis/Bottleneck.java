package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Verdict;
import org.apiguardian.api.API;

/** What gave out in a run that did not pass. */
@API(status = INTERNAL)
public final class Bottleneck {
    private static final double BUSY = 0.85;

    private Bottleneck() {}

    public static Capacity.Limit of(RunResult run) {
        String reasons = String.join("; ", run.reasons()) + "; " + run.error();
        if (reasons.contains(ServerCost.OUT_OF_MEMORY)) {
            return Capacity.Limit.SERVER_MEMORY;
        }
        if (reasons.matches("(?is).*(too many open files|assign requested address|address already in use).*")) {
            return Capacity.Limit.FILE_LIMIT;
        }
        if (run.verdict() == Verdict.INVALID) {
            return Capacity.Limit.GENERATOR;
        }
        ServerCost server = run.server();
        boolean busy = server != null
                && server.cpuCores() != null
                && server.cores() != null
                && server.cpuCores() >= BUSY * server.cores();
        return busy ? Capacity.Limit.SERVER_CPU : Capacity.Limit.OTHER;
    }
}
