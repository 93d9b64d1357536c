package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds where a figure left its level: by more than the tolerance over the whole of Welch's interval, as in a comparison.
 * Neighbouring results are pooled, so that those with one repeat can show a shift too.
 *
 * @param fault whether the figure counts faults, whose coming and going needs no statistics
 */
record ShiftFinder(ComparisonRule rule, boolean fault, Tolerances tolerances) {
    /** The results that make a level. */
    private static final int LEVEL = 5;

    /** The results that may be needed to prove a new one. */
    private static final int PROOF = 3;

    /** Bounds and percentiles among lost messages prove nothing, and are passed over. */
    List<History.Shift> find(Map<Integer, Digest.Value> values) {
        List<Integer> results = new ArrayList<>();
        List<Estimate> figures = new ArrayList<>();
        values.forEach((result, value) -> {
            if (!value.bound() && Double.isFinite(value.estimate().mean())) {
                results.add(result);
                figures.add(value.estimate());
            }
        });
        List<History.Shift> shifts = new ArrayList<>();
        int since = 0;
        for (int at = 1; at < figures.size(); at++) {
            Optional<History.Shift> shift = shift(
                    results.get(at),
                    figures.subList(since, at),
                    figures.subList(at, Math.min(at + PROOF, figures.size())));
            if (shift.isPresent()) {
                shifts.add(shift.get());
                since = at;
            }
        }
        return shifts;
    }

    private Optional<History.Shift> shift(int result, List<Estimate> before, List<Estimate> after) {
        double last = before.get(before.size() - 1).mean();
        double next = after.get(0).mean();
        if (fault && (last == 0) != (next == 0)) {
            return Optional.of(new History.Shift(result, next > 0, last, next));
        }
        // The latest results show a step, and the earliest a drift in steps that are each tolerated.
        int size = Math.min(LEVEL, before.size());
        return Stream.of(before.subList(before.size() - size, before.size()), before.subList(0, size))
                .flatMap(level -> departure(result, pooled(level), after).stream())
                .findFirst();
    }

    private Optional<History.Shift> departure(int result, Estimate level, List<Estimate> after) {
        Double allowance = tolerances.allowance(rule, level.mean());
        if (allowance == null) {
            return Optional.empty();
        }
        boolean rose = after.get(0).mean() > level.mean();
        for (int count = 1; count <= after.size(); count++) {
            double change = after.get(count - 1).mean() - level.mean();
            if ((rose ? change : -change) <= allowance) {
                break;
            }
            Estimate next = pooled(after.subList(0, count));
            Estimate.Interval distance = rose ? next.minus(level) : level.minus(next);
            if (distance != null && distance.low() > allowance) {
                return Optional.of(new History.Shift(result, rose != rule.higherIsBetter(), level.mean(), next.mean()));
            }
        }
        return Optional.empty();
    }

    /** As if all their repeats were of one result. */
    private static Estimate pooled(List<Estimate> parts) {
        int repeats = parts.stream().mapToInt(Estimate::repeats).sum();
        double mean =
                parts.stream().mapToDouble(part -> part.mean() * part.repeats()).sum() / repeats;
        double squares = parts.stream()
                .mapToDouble(part -> (part.repeats() - 1) * Math.pow(requireNonNullElse(part.deviation(), 0.0), 2)
                        + part.repeats() * Math.pow(part.mean() - mean, 2))
                .sum();
        return new Estimate(mean, repeats, mean, repeats > 1 ? Math.sqrt(squares / (repeats - 1)) : null);
    }
}
