package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Choice;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Ranking;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.plan.ScenarioRegistry;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What to use for each workload, by how much it wins, and how to choose in a tie. */
final class Recommendation {
    private static final int MOST_WORKLOADS = 3;
    private static final int MOST_RIVALS = 5;

    private final Choice choice;
    private final Names names;

    private Recommendation(Choice choice, Names names) {
        this.choice = choice;
        this.names = names;
    }

    /** One for each of the first workloads. Empty without rivals or without repeats. */
    static List<Recommendation> of(Analysis analysis, Names names) {
        return analysis.workloads().stream()
                .limit(MOST_WORKLOADS)
                .flatMap(workload -> analysis.choice(workload).stream())
                .map(choice -> new Recommendation(choice, names))
                .toList();
    }

    Workload workload() {
        return choice.ranking().workload();
    }

    String headline() {
        Ranking ranking = choice.ranking();
        String subject = "For " + subject(ranking.workload(), Text.count(ranking.clients(), "client"));
        List<Cell> best = choice.best();
        if (best.isEmpty()) {
            return subject + ", there is no recommendation: "
                    + (ranking.unjudged().isEmpty()
                            ? "no contender met the objective."
                            : names.of(ranking.unjudged()) + " could not be judged. Run it again on an idle machine.");
        }
        return subject + ", use "
                + best.stream().map(this::name).collect(Collectors.joining(" or "))
                + (best.size() > 1 ? ", which tie." : ".");
    }

    /** A sentence for each of the best. */
    List<String> figures() {
        return choice.best().stream()
                .map(cell -> name(cell) + " has "
                        + Text.and(choice.figures().stream()
                                .map(metric -> figure(cell, metric))
                                .toList())
                        + ".")
                .toList();
    }

    /** How the others stand beside the best, and how to break a tie. */
    List<String> reasons() {
        Ranking ranking = choice.ranking();
        List<Cell> best = choice.best();
        if (best.isEmpty()) {
            return List.of();
        }
        Cell first = best.get(0);
        List<String> sentences = new ArrayList<>();
        choice.others().stream().limit(MOST_RIVALS).forEach(rival -> sentences.add(against(first, rival)));
        if (!ranking.faulty().isEmpty()) {
            sentences.add(names.of(ranking.faulty()) + " did not deliver as required.");
        }
        if (best.size() > 1) {
            sentences.addAll(tieBreak(best));
        }
        return sentences;
    }

    private static String subject(Workload workload, String clients) {
        String variant = workload.variant().isEmpty() ? "" : " (" + workload.variant() + ")";
        return ScenarioRegistry.find(workload.scenario())
                        .flatMap(traits -> traits.describe(clients))
                        .orElse(workload.scenario() + " with " + clients)
                + variant;
    }

    private static String figure(Cell cell, Metric metric) {
        String amount = Text.amount(value(cell, metric), metric.unit());
        return metric.equals(Metric.BYTES)
                ? amount + " per delivery"
                : metric.equals(Metric.CPU) ? amount + " of CPU" : "a " + metric.label() + " of " + amount;
    }

    private String against(Cell first, Cell rival) {
        List<String> multiples = new ArrayList<>();
        List<String> level = new ArrayList<>();
        for (Metric metric : choice.figures()) {
            if (Choice.differ(first, rival, metric)) {
                multiples.add(multiple(value(rival, metric) / value(first, metric), label(metric)));
            } else {
                level.add(label(metric));
            }
        }
        String noise = "no clear difference in " + Text.and(level).replace(" and ", " or ");
        return "Beside " + name(first) + ", " + name(rival) + " has "
                + (multiples.isEmpty() ? noise : Text.and(multiples) + (level.isEmpty() ? "" : ", with " + noise))
                + (rival.failed() ? ", and missed the objective." : ".");
    }

    private static String multiple(double ratio, String label) {
        return Double.isFinite(ratio)
                ? Text.number(new BigDecimal(ratio)
                                .round(new MathContext(ratio > 0.9 && ratio < 1.1 ? 3 : 2))
                                .doubleValue())
                        + "x the " + label
                : "a " + label + " beyond comparison";
    }

    private List<String> tieBreak(List<Cell> best) {
        List<String> transports = best.stream()
                .map(cell -> cell.contender().transport())
                .distinct()
                .toList();
        if (transports.size() < best.size()
                || transports.stream().anyMatch(transport -> advice(transport).isEmpty())) {
            return List.of("Take the one that is simplest for you to run, or add repeats to tell them apart.");
        }
        return best.stream()
                .map(cell -> "Take " + name(cell) + " "
                        + advice(cell.contender().transport()).orElseThrow() + ".")
                .toList();
    }

    private static Optional<String> advice(String transport) {
        return TransportRegistry.find(transport).flatMap(TransportTraits::advice);
    }

    private static String label(Metric metric) {
        return metric.equals(Metric.BYTES) ? "bytes" : metric.label();
    }

    private static double value(Cell cell, Metric metric) {
        return requireNonNull(cell.estimate(metric)).value();
    }

    private String name(Cell cell) {
        return names.of(cell.contender());
    }
}
