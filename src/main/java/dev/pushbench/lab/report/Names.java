package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Change;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.result.Contender;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Calls each contender by no more than what tells it from the others. */
@API(status = INTERNAL)
public final class Names {
    private final boolean targets;
    private final boolean engines;

    public Names(List<Contender> contenders) {
        targets = needTargets(contenders.stream().map(Contender::target));
        engines = contenders.stream()
                        .map(Contender::engine)
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                > 1;
    }

    /** A name without a target is taken for pushbench's, or for that of the server at the plan's url. */
    public static boolean needTargets(Stream<String> targets) {
        Set<String> all = targets.collect(Collectors.toSet());
        return all.size() > 1 || !Set.of(TargetNames.OWN, TargetNames.EXTERNAL).containsAll(all);
    }

    public String of(Contender contender) {
        return (targets ? contender.target() + "/" : "")
                + (engines && contender.engine() != null ? contender.engine() + "/" : "")
                + contender.transport();
    }

    String of(List<Cell> cells) {
        return Text.and(cells.stream().map(cell -> of(cell.contender())).toList());
    }

    String of(Cell.Key key) {
        return of(key.workload()) + ", " + of(key.contender()) + clients(key);
    }

    /** The workload and its clients, whoever the contender is. */
    static String size(Cell.Key key) {
        return of(key.workload()) + clients(key);
    }

    private static String clients(Cell.Key key) {
        return key.clients() == Change.ANY_SIZE ? "" : ", " + Text.count(key.clients(), "client");
    }

    public static String of(Workload workload) {
        return workload.variant().isEmpty()
                ? workload.scenario()
                : workload.scenario() + " (" + workload.variant() + ")";
    }
}
