package dev.pushbench.lab.report;

import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.ProcessCost;
import dev.pushbench.lab.result.Recovery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Takes the repeats of a run together, for the figures that only some runs have. */
final class Breakdown {
    private Breakdown() {}

    /** Each process's means; empty for a server of one process. */
    static List<ProcessCost> processes(List<RunResult> repeats) {
        return repeats.stream()
                .map(RunResult::server)
                .filter(Objects::nonNull)
                .map(ServerCost::processes)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(ProcessCost::name, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Breakdown::means)
                .toList();
    }

    private static ProcessCost means(List<ProcessCost> same) {
        Double bytes = mean(same, ProcessCost::residentBytes);
        return new ProcessCost(
                same.get(0).name(),
                mean(same, ProcessCost::cpuCores),
                bytes == null ? null : bytes.longValue(),
                mean(same, ProcessCost::commandsPerSecond));
    }

    private static @Nullable Double mean(List<ProcessCost> same, Function<ProcessCost, @Nullable Number> figure) {
        OptionalDouble mean = same.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .average();
        return mean.isPresent() ? mean.getAsDouble() : null;
    }

    /** The totals; empty if nothing broke and nothing was retried. */
    static Optional<Recovery> recovery(List<RunResult> repeats) {
        Histogram micros = new Histogram(3);
        long breaks = 0;
        long reconnects = 0;
        long retries = 0;
        for (RunResult run : repeats) {
            Recovery own = run.recovery();
            if (own != null) {
                breaks += own.breaks();
                reconnects += own.reconnects();
                retries += own.publishRetries();
                Optional.ofNullable(own.recoverMs()).map(Latency::decode).ifPresent(micros::add);
            }
        }
        return breaks + retries == 0
                ? Optional.empty()
                : Optional.of(new Recovery(breaks, reconnects, retries, Latency.of(micros, breaks - reconnects)));
    }
}
