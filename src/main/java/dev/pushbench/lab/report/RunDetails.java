package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.ProcessCost;
import dev.pushbench.lab.result.Recovery;
import dev.pushbench.lab.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apiguardian.api.API;

/** Lines on what only some runs have: several processes, clients that were cut off or far away, or vitals. */
@API(status = INTERNAL)
public final class RunDetails {
    private RunDetails() {}

    public static List<String> of(List<RunResult> repeats) {
        List<String> details = new ArrayList<>();
        HandshakeReport.line(repeats).ifPresent(details::add);
        details.addAll(LoginReport.lines(repeats));
        List<ProcessCost> processes = Breakdown.processes(repeats);
        if (!processes.isEmpty()) {
            details.add(
                    "CPU cores: " + processes.stream().map(RunDetails::process).collect(Collectors.joining(", ")));
        }
        Breakdown.recovery(repeats).map(RunDetails::recovery).ifPresent(details::add);
        FeedReport.line(repeats).ifPresent(details::add);
        details.addAll(StreamReport.details(repeats));
        if (repeats.stream().allMatch(run -> run.streams() == null)) {
            FaultReport.line(repeats).ifPresent(details::add);
        }
        details.addAll(ConditionsReport.details(repeats));
        details.addAll(VitalsReport.details(repeats));
        return details;
    }

    private static String process(ProcessCost process) {
        return process.name() + " " + (process.cpuCores() == null ? "-" : Text.fixed(process.cpuCores()))
                + (process.commandsPerSecond() == null
                        ? ""
                        : " (" + Text.fixed(process.commandsPerSecond()) + " commands a second)");
    }

    private static String recovery(Recovery recovery) {
        Latency time = recovery.recoverMs();
        return "breaks " + Text.count(recovery.breaks()) + ", reconnects " + Text.count(recovery.reconnects())
                + (time == null
                        ? ""
                        : " (mean " + Text.fixed(time.mean()) + " ms, longest " + Text.fixed(time.max()) + " ms)")
                + ", publishes retried " + Text.count(recovery.publishRetries());
    }
}
