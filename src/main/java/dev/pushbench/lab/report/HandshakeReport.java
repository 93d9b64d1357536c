package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.View;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.SettingTrait;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.report.Block.Table;
import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.Handshakes;
import dev.pushbench.lab.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What was negotiated and what connecting cost, for runs that set or used TLS, HTTP/2 or compression. */
final class HandshakeReport {
    private static final List<Metric> COSTS = Metric.in(View.HANDSHAKES);

    private HandshakeReport() {}

    /** The console's line under a row. */
    static Optional<String> line(List<RunResult> repeats) {
        return negotiated(repeats)
                .map(negotiated -> Stream.concat(
                                Stream.of(negotiated),
                                COSTS.stream()
                                        .flatMap(metric -> Stream.ofNullable(metric.over(repeats))
                                                .map(cost -> metric.label() + " " + Text.number(cost.value()) + " "
                                                        + metric.unit().symbol().replace('µ', 'u'))))
                        .collect(Collectors.joining("; ")));
    }

    static List<Block> blocks(Analysis analysis, Names names) {
        List<Row> rows = new ArrayList<>();
        for (Cell cell : analysis.cells()) {
            negotiated(cell.runs())
                    .ifPresent(negotiated -> rows.add(TargetTables.row(
                            cell,
                            names,
                            Stream.concat(
                                            Stream.of(Entry.ofText(negotiated)),
                                            COSTS.stream().map(metric -> Entry.of(cell.estimate(metric))))
                                    .toArray(Entry[]::new))));
        }
        if (rows.isEmpty()) {
            return List.of();
        }
        List<String> heading = new ArrayList<>(List.of("Contender", "Clients", "Negotiated"));
        COSTS.forEach(metric -> heading.add(Text.titled(Text.capital(metric.label()), metric.unit())));
        List<Block> blocks = new ArrayList<>(List.of(Table.of(
                "What was negotiated, and the cost of connecting, which is not in that of the load", heading, rows)));
        List<Absence> absences = requireNonNullElse(analysis.result().plan().absences(), List.of());
        if (!absences.isEmpty()) {
            blocks.add(new Block.Paragraph(absences.stream()
                    .map(absence -> names.of(new Contender(absence.target(), null, absence.transport()))
                            + (absence.engine() == null ? "" : " on " + absence.engine()) + " in "
                            + Names.of(new Workload(absence.scenario(), absence.variant())))
                    .collect(Collectors.joining("; ", "n/a: ", "."))));
        }
        return blocks;
    }

    private static Optional<String> negotiated(List<RunResult> repeats) {
        List<Handshakes> all = repeats.stream()
                .map(RunResult::handshakes)
                .filter(Objects::nonNull)
                .toList();
        String agreed = all.stream()
                .flatMap(handshakes -> handshakes.negotiated().stream())
                .distinct()
                .collect(Collectors.joining(", "));
        if (!agreed.isEmpty()) {
            return Optional.of(agreed);
        }
        boolean asked = Setting.with(SettingTrait.NEGOTIATED)
                .map(Setting::key)
                .anyMatch(repeats.get(0).settings()::containsKey);
        return asked && !all.isEmpty() ? Optional.of("plain") : Optional.empty();
    }
}
