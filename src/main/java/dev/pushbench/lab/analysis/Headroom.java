package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the repeated capacity searches of one contender found.
 *
 * @param atLeast whether something other than the server ended any of them
 * @param cores what the server could use; absent if that is not known
 * @param failedAt the smallest size above each search's capacity that failed, and of those the largest
 */
public record Headroom(
        Workload workload,
        Contender contender,
        List<Capacity> searches,
        Estimate clients,
        boolean atLeast,
        @Nullable Integer cores,
        @Nullable Integer failedAt) {

    /** Takes the searches and the cells of one contender at one workload. */
    static Headroom of(List<Capacity> searches, List<Cell> cells) {
        Capacity first = searches.get(0);
        return new Headroom(
                new Workload(first.scenario(), first.variant()),
                first.contender(),
                searches,
                requireNonNull(Estimate.of(searches.stream()
                        .map(search -> (double) search.clients())
                        .toList())),
                searches.stream().anyMatch(Capacity::atLeast),
                cells.stream()
                        .map(Cell::serverCores)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                searches.stream()
                        .flatMap(search -> firstFailure(search, cells).stream())
                        .max(Comparator.naturalOrder())
                        .orElse(null));
    }

    private static Optional<Integer> firstFailure(Capacity search, List<Cell> cells) {
        return cells.stream()
                .flatMap(cell -> cell.valid().stream())
                .filter(run -> run.repeat() == search.repeat() && run.verdict() == Verdict.FAIL)
                .map(RunResult::clients)
                .filter(size -> size > search.clients())
                .min(Comparator.naturalOrder());
    }

    /** The clients whose work is one core's share. In a chat, four cores hold only twice the clients of one. */
    public @Nullable Double perCore() {
        return cores == null ? null : clients.value() / Math.pow(cores, 1.0 / workload.growth());
    }

    /** What every search held. */
    public int least() {
        return searches.stream().mapToInt(Capacity::clients).min().orElseThrow();
    }

    /** Searches that agree have an interval of no width, so the other must also have failed at what this one held. */
    public boolean clearlyAbove(Headroom other) {
        return !other.atLeast
                && other.clients.clearlyBelow(clients)
                && (other.failedAt == null || other.failedAt <= least());
    }
}
