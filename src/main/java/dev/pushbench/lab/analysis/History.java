package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Fault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apiguardian.api.API;

/** How each figure went over any number of results, and where it shifted. */
@API(status = INTERNAL)
public record History(List<Digest> results, List<Course> courses) {

    /**
     * One figure of one contender.
     *
     * @param values by the index of each result that has it
     */
    public record Course(
            Cell.Key where, String label, Unit unit, Map<Integer, Digest.Value> values, List<Shift> shifts) {}

    /** A change of level, by the index of the first result at the new one. */
    public record Shift(int result, boolean worse, double before, double after) {}

    private record Figure(String label, ComparisonRule rule, boolean fault) {}

    /** Puts the results in order of their start. */
    public static History of(List<Digest> digests, Tolerances tolerances) {
        List<Digest> results = digests.stream()
                .sorted(Comparator.comparing(digest -> digest.result().startedAt()))
                .toList();
        List<Course> courses = new ArrayList<>();
        for (Cell.Key where : results.stream()
                .flatMap(one -> one.figures().keySet().stream())
                .distinct()
                .toList()) {
            for (Figure figure : figures(results, where)) {
                Map<Integer, Digest.Value> values = values(results, where, figure.label());
                if (values.values().stream()
                        .anyMatch(value -> !figure.fault() || value.estimate().mean() > 0)) {
                    boolean fault = figure.fault() && values.values().stream().noneMatch(Digest.Value::excused);
                    List<Shift> shifts = new ShiftFinder(figure.rule(), fault, tolerances).find(values);
                    courses.add(new Course(where, figure.label(), figure.rule().unit(), values, shifts));
                }
            }
        }
        if (courses.stream().noneMatch(course -> course.values().size() > 1)) {
            throw new LabException(
                    "the results make no trend: no figure is in two of them for the same scenario, variant, clients and contender");
        }
        return new History(results, courses);
    }

    private static List<Figure> figures(List<Digest> results, Cell.Key where) {
        List<Figure> figures = new ArrayList<>();
        figures.add(new Figure(ComparisonRule.CAPACITY.name(), ComparisonRule.CAPACITY, false));
        ComparisonRule loss = Metric.LOSS.rule().orElseThrow();
        for (Fault fault : Fault.values()) {
            figures.add(new Figure(Digest.label(fault), loss, true));
        }
        figures.add(new Figure(Digest.FAILED_RUNS, loss, true));
        for (Metric metric : Metric.ALL) {
            metric.rule().filter(rule -> !metric.isFault()).ifPresent(rule -> {
                String own = metric.label();
                String standIn = metric.fallback().label();
                boolean rarer = values(results, where, own).size()
                        < values(results, where, standIn).size();
                figures.add(new Figure(rarer ? standIn : own, rule, false));
            });
        }
        results.stream()
                .flatMap(one -> one.figures().getOrDefault(where, Map.of()).keySet().stream())
                .filter(GroupFigures::isLabel)
                .distinct()
                .sorted()
                .map(label -> new Figure(
                        label,
                        GroupFigures.rule(label),
                        GroupFigures.metric(label).isFault()))
                .forEach(figures::add);
        return figures;
    }

    private static Map<Integer, Digest.Value> values(List<Digest> results, Cell.Key where, String label) {
        Map<Integer, Digest.Value> values = new TreeMap<>();
        for (int index = 0; index < results.size(); index++) {
            Digest.Value value = results.get(index).value(where, label);
            if (value != null) {
                values.put(index, value);
            }
        }
        return values;
    }
}
