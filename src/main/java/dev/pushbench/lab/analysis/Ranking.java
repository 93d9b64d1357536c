package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Objective;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * The contenders at one workload and size, lowest figure first.
 *
 * @param ranked those that delivered and have the figure
 * @param faulty those that failed for more than being late, such as by losing messages; they cannot win
 * @param unjudged those with no valid run that has the figure, or whose figure is in doubt; they have not lost
 */
public record Ranking(
        Workload workload,
        int clients,
        Regime regime,
        Metric metric,
        List<Cell> ranked,
        List<Cell> faulty,
        List<Cell> unjudged) {

    public enum Regime {
        /** Every contender kept up. */
        LOAD,
        /** At least one did not. */
        STRESS
    }

    public enum Finding {
        /** No contender can be ranked. */
        NOBODY,
        /** Only one can. */
        ALONE,
        /** The first one's interval is clear of all the others. */
        WINNER,
        /** Intervals overlap. */
        TIE,
        /** The first one, or a rival, has no interval. */
        UNREPEATED,
        /** A rival could not be judged, so nobody has won. */
        INCOMPLETE
    }

    /** Takes the cells of one workload and size. */
    static Ranking of(List<Cell> cells, Metric metric, Objective objective) {
        List<Cell> ranked = new ArrayList<>();
        List<Cell> faulty = new ArrayList<>();
        List<Cell> unjudged = new ArrayList<>();
        for (Cell cell : cells) {
            if (!cell.delivered(objective)) {
                faulty.add(cell);
            } else {
                Estimate figure = cell.estimate(metric);
                (figure == null || figure.atMost() ? unjudged : ranked).add(cell);
            }
        }
        ranked.sort(Comparator.comparingDouble(
                cell -> requireNonNull(cell.estimate(metric)).value()));
        Regime regime = cells.stream().anyMatch(Cell::stressed) ? Regime.STRESS : Regime.LOAD;
        return new Ranking(cells.get(0).workload(), cells.get(0).clients(), regime, metric, ranked, faulty, unjudged);
    }

    /** All of them: the ranked, those that are out, and those that could not be judged. */
    @API(status = INTERNAL)
    public List<Cell> cells() {
        return Stream.of(ranked, faulty, unjudged).flatMap(List::stream).toList();
    }

    /** The figure of one of the ranked cells. */
    public Estimate figure(Cell cell) {
        return requireNonNull(cell.estimate(metric));
    }

    /** The first one, and all that cannot be told from it. */
    public List<Cell> leaders() {
        return ranked.stream()
                .filter(cell -> !figure(ranked.get(0)).clearlyBelow(figure(cell)))
                .toList();
    }

    public Finding finding() {
        if (!unjudged.isEmpty()) {
            return Finding.INCOMPLETE;
        }
        if (ranked.size() < 2) {
            return ranked.isEmpty() ? Finding.NOBODY : Finding.ALONE;
        }
        List<Cell> leaders = leaders();
        if (leaders.size() == 1) {
            return Finding.WINNER;
        }
        return leaders.stream().allMatch(cell -> figure(cell).isRepeated()) ? Finding.TIE : Finding.UNREPEATED;
    }

    /** The ranked cells that have too few usable repeats for an interval. */
    public List<Cell> unrepeated() {
        return ranked.stream().filter(cell -> !figure(cell).isRepeated()).toList();
    }

    /** Whether places mean anything: every rival was judged, and can be told from the others if it differs. */
    public boolean hasPlaces() {
        return unjudged.isEmpty() && (ranked.size() == 1 || unrepeated().isEmpty());
    }

    /** One more than the number of contenders that are clearly ahead of it. */
    public int place(Cell cell) {
        return 1
                + (int) ranked.stream()
                        .filter(other -> figure(other).clearlyBelow(figure(cell)))
                        .count();
    }

    /** Whether anything can be said of any contender. */
    boolean hasFigures() {
        return judged() > 0 || unjudged.stream().anyMatch(cell -> cell.estimate(metric) != null);
    }

    int judged() {
        return ranked.size() + faulty.size();
    }
}
