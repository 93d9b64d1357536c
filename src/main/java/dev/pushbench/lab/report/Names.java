package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.result.Contender;
import java.util.List;
import java.util.Objects;

/** Calls each contender by no more than what tells it from the others. */
final class Names {
    private final boolean targets;
    private final boolean engines;

    Names(List<Contender> contenders) {
        targets = contenders.stream().map(Contender::target).distinct().count() > 1;
        engines = contenders.stream()
                        .map(Contender::engine)
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                > 1;
    }

    String of(Contender contender) {
        return (targets ? contender.target() + "/" : "")
                + (engines && contender.engine() != null ? contender.engine() + "/" : "")
                + contender.transport();
    }

    String of(List<Cell> cells) {
        return Text.and(cells.stream().map(cell -> of(cell.contender())).toList());
    }

    static String of(Workload workload) {
        return workload.variant().isEmpty()
                ? workload.scenario()
                : workload.scenario() + " (" + workload.variant() + ")";
    }
}
