package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.report.Block.Table;
import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.ProcessCost;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.TargetInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that only some results have: other servers' terms, several processes, and reconnects. */
final class TargetTables {
    private static final String NOT_STATED = "not stated";

    private TargetTables() {}

    /** The servers side by side, so that unequal terms show. */
    static List<Block> terms(Result result) {
        List<TargetInfo> targets = requireNonNullElse(result.plan().targets(), List.of());
        if (targets.isEmpty() && result.plan().absences() == null) {
            return List.of();
        }
        List<Row> rows = new ArrayList<>();
        String retention = result.runs().stream()
                .filter(run -> run.target().equals(TargetNames.OWN))
                .map(run -> run.settings().getOrDefault(Setting.RETENTION.key(), "its default limits"))
                .distinct()
                .collect(Collectors.joining(" or "));
        if (!retention.isEmpty()) {
            rows.add(Row.ofText(List.of(
                    TargetNames.OWN,
                    result.version(),
                    result.machine().java(),
                    "kept for every transport, up to " + retention,
                    "processes that the lab started",
                    lacking(result, TargetNames.OWN))));
        }
        targets.forEach(target -> rows.add(Row.ofText(List.of(
                target.name(),
                requireNonNullElse(target.version(), NOT_STATED),
                requireNonNullElse(target.runtime(), Text.ABSENT),
                requireNonNullElse(target.history(), NOT_STATED),
                target.cost(),
                lacking(result, target.name())))));
        return List.of(Table.of(
                "The servers and their terms",
                List.of("Target", "Version", "Runtime", "History", "Cost from", "Not measured"),
                rows));
    }

    private static String lacking(Result result, String target) {
        List<Absence> absences = requireNonNullElse(result.plan().absences(), List.of());
        String lacking = absences.stream()
                .filter(absence -> absence.target().equals(target))
                .map(absence -> Names.of(new Workload(absence.scenario(), absence.variant())) + " "
                        + absence.transport() + (absence.engine() == null ? "" : " on " + absence.engine()))
                .distinct()
                .collect(Collectors.joining(", "));
        return lacking.isEmpty() ? Text.ABSENT : "n/a: " + lacking;
    }

    static List<Block> processes(List<Cell> cells, Names names) {
        List<Row> rows = new ArrayList<>();
        for (Cell cell : cells) {
            for (ProcessCost process : Breakdown.processes(cell.valid())) {
                Long bytes = process.residentBytes();
                rows.add(row(
                        cell,
                        names,
                        Entry.ofText(process.name()),
                        number(process.cpuCores()),
                        number(bytes == null ? null : bytes / 1e6),
                        number(process.commandsPerSecond())));
            }
        }
        return table(
                "Each process under load, as the mean of the repeats",
                rows,
                "Process",
                "CPU (cores)",
                "Resident (MB)",
                "Redis commands a second");
    }

    static List<Block> recoveries(List<Cell> cells, Names names) {
        List<Row> rows = new ArrayList<>();
        for (Cell cell : cells) {
            Breakdown.recovery(cell.valid()).ifPresent(recovery -> {
                Latency time = recovery.recoverMs();
                rows.add(row(
                        cell,
                        names,
                        Entry.ofNumber(Text.count(recovery.breaks())),
                        Entry.ofNumber(Text.count(recovery.reconnects())),
                        number(time == null ? null : time.p50()),
                        number(time == null ? null : time.max()),
                        Entry.ofNumber(Text.count(recovery.publishRetries()))));
            });
        }
        return table(
                "Breaks, and the time until the server had taken the client on again",
                rows,
                "Breaks",
                "Reconnects",
                "Median time (ms)",
                "Longest (ms)",
                "Publishes retried");
    }

    static Row row(Cell cell, Names names, Entry... figures) {
        Stream<Entry> subject = Stream.of(
                new Entry(names.of(cell.contender()), Names.of(cell.workload()), false),
                Entry.ofNumber(Text.count(cell.clients())));
        return new Row("", Stream.concat(subject, Stream.of(figures)).toList());
    }

    static List<Block> table(String caption, List<Row> rows, String... figures) {
        List<String> heading = Stream.concat(Stream.of("Contender", "Clients"), Stream.of(figures))
                .toList();
        return rows.isEmpty() ? List.of() : List.of(Table.of(caption, heading, rows));
    }

    static Entry number(@Nullable Double value) {
        return Entry.ofNumber(value == null ? Text.ABSENT : Text.number(value));
    }
}
