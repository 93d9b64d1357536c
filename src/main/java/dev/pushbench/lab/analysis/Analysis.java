package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.Result;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result with its runs grouped into repeats, and what follows from them. */
public final class Analysis {
    private final Result result;
    private final List<Contender> contenders;
    private final List<Workload> workloads;
    private final List<Cell> cells;
    private final List<Headroom> headrooms;

    public Analysis(Result result) {
        this.result = result;
        List<Cell> found =
                group(result.runs(), Cell.Key::of).stream().map(Cell::new).toList();
        contenders = Stream.concat(
                        found.stream().map(Cell::contender),
                        result.capacities().stream().map(Capacity::contender))
                .distinct()
                .toList();
        workloads = Stream.concat(
                        found.stream().map(Cell::workload),
                        result.capacities().stream().map(Analysis::workload))
                .distinct()
                .toList();
        cells = found.stream()
                .sorted(Comparator.<Cell>comparingInt(cell -> workloads.indexOf(cell.workload()))
                        .thenComparingInt(Cell::clients)
                        .thenComparingInt(cell -> contenders.indexOf(cell.contender())))
                .toList();
        headrooms = group(result.capacities(), search -> List.of(workload(search), search.contender())).stream()
                .map(searches -> Headroom.of(
                        searches,
                        cells(workload(searches.get(0)), searches.get(0).contender())))
                .sorted(Comparator.comparingDouble(
                        headroom -> -headroom.clients().value()))
                .toList();
    }

    /** Splits a list by a key, in order of first appearance. */
    public static <T> List<List<T>> group(List<T> items, Function<T, Object> key) {
        return List.copyOf(items.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    public static boolean has(List<Cell> cells, Metric metric) {
        return cells.stream().anyMatch(cell -> cell.estimate(metric) != null);
    }

    public Result result() {
        return result;
    }

    public List<Contender> contenders() {
        return contenders;
    }

    public List<Workload> workloads() {
        return workloads;
    }

    /** By workload, then by rising size. */
    public List<Cell> cells() {
        return cells;
    }

    /** By rising size. */
    public List<Cell> cells(Workload workload) {
        return cells.stream().filter(cell -> cell.workload().equals(workload)).toList();
    }

    private List<Cell> cells(Workload workload, Contender contender) {
        return cells(workload).stream()
                .filter(cell -> cell.contender().equals(contender))
                .toList();
    }

    /** The statistic of the plan's objective. */
    public Metric latency() {
        return Metric.latency(result.plan().objective().statistic());
    }

    /**
     * Under load and under stress, where the runs reach each. A ranking is made at one size, so that it is on equal
     * terms: the largest of those at which the most contenders can be judged.
     */
    public List<Ranking> rankings(Workload workload) {
        List<Cell> loaded =
                cells(workload).stream().filter(cell -> cell.clients() > 0).toList();
        Metric metric = (workload.aboutCost() ? Stream.of(Metric.CPU, latency()) : Stream.of(latency(), Metric.CPU))
                .filter(candidate -> has(loaded, candidate))
                .findFirst()
                .orElse(latency());
        List<Ranking> sizes = group(loaded, Cell::clients).stream()
                .map(size -> Ranking.of(size, metric, result.plan().objective()))
                .filter(Ranking::hasFigures)
                .toList();
        return Stream.of(Ranking.Regime.values())
                .flatMap(regime -> sizes.stream()
                        .filter(ranking -> ranking.regime() == regime)
                        .max(Comparator.comparingInt(Ranking::judged).thenComparingInt(Ranking::clients))
                        .stream())
                .toList();
    }

    /** Ranks again, by another figure, those that are not out. */
    public Ranking rerank(Ranking ranking, Metric metric) {
        return Ranking.of(
                Stream.concat(ranking.ranked().stream(), ranking.unjudged().stream())
                        .toList(),
                metric,
                result.plan().objective());
    }

    /** At the largest size that was ranked. Empty for a search, and without rivals or repeats. */
    public Optional<Choice> choice(Workload workload) {
        if (!result.complete()
                || result.plan().repeats() < 2
                || !headrooms(workload).isEmpty()) {
            return Optional.empty();
        }
        return rankings(workload).stream()
                .max(Comparator.comparingInt(Ranking::clients))
                .filter(ranking -> ranking.judged() + ranking.unjudged().size() > 1)
                .map(ranking -> Choice.of(ranking, latency()));
    }

    /** Whether every contender that began a search has finished one. */
    public boolean hasAllHeadrooms(Workload workload) {
        return cells(workload).stream().allMatch(cell -> headroom(workload, cell.contender()) != null);
    }

    /** The largest first. */
    public List<Headroom> headrooms(Workload workload) {
        return headrooms.stream()
                .filter(headroom -> headroom.workload().equals(workload))
                .toList();
    }

    /** One for each contender that passed at some size, the fewest cores first. Empty if the plan has no audience. */
    public List<Sizing> sizings(Workload workload) {
        Integer audience = result.plan().audience();
        if (audience == null) {
            return List.of();
        }
        return contenders.stream()
                .map(contender -> Sizing.of(audience, cells(workload, contender), headroom(workload, contender)))
                .filter(Objects::nonNull)
                .sorted(Comparator.<Sizing, Boolean>comparing(sizing -> !sizing.measured())
                        .thenComparing(sizing -> requireNonNullElse(sizing.cores(), Double.MAX_VALUE))
                        .thenComparing(sizing -> requireNonNullElse(sizing.megabits(), Double.MAX_VALUE)))
                .toList();
    }

    @Nullable
    Headroom headroom(Workload workload, Contender contender) {
        return headrooms(workload).stream()
                .filter(headroom -> headroom.contender().equals(contender))
                .findFirst()
                .orElse(null);
    }

    private static Workload workload(Capacity search) {
        return new Workload(search.scenario(), search.variant());
    }
}
