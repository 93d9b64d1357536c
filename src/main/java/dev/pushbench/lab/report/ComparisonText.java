package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Change;
import dev.pushbench.lab.analysis.Change.Outcome;
import dev.pushbench.lab.analysis.Comparison;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.TargetInfo;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A comparison as lines for the console. */
public final class ComparisonText {
    private static final int LISTED_MISSING = 5;

    private final Comparison comparison;
    private final Names names;

    public ComparisonText(Comparison comparison) {
        this.comparison = comparison;
        names = new Names(
                Stream.concat(comparison.before().contenders().stream(), comparison.after().contenders().stream())
                        .toList());
    }

    /** Why the two results may not be on equal terms. */
    public List<String> warnings() {
        Result before = comparison.before().result();
        Result after = comparison.after().result();
        List<String> warnings = new ArrayList<>();
        // Described rather than equal: two machines of one kind report memory that differs by a few pages.
        String oldMachine = Provenance.machine(before.machine());
        String newMachine = Provenance.machine(after.machine());
        if (!oldMachine.equals(newMachine)) {
            warnings.add("the machines differ: old is " + oldMachine + "; new is " + newMachine);
        }
        if (!before.plan().fingerprint().equals(after.plan().fingerprint())) {
            warnings.add("the plans differ" + differingSettings(before, after));
        }
        differingTargets(before, after, warnings);
        missing("new", comparison.onlyBefore(), warnings);
        missing("old", comparison.onlyAfter(), warnings);
        weaknesses("old", before, warnings);
        weaknesses("new", after, warnings);
        return warnings.stream().map(Text::printable).toList();
    }

    /** The changes and the verdict; with {@code all}, the figures that are within their tolerance too. */
    public List<String> lines(boolean all) {
        List<String> lines = new ArrayList<>();
        comparison.changes().stream()
                .filter(change -> all || isNotable(change))
                .sorted(Comparator.comparing(Change::outcome).reversed())
                .forEach(change -> lines.add(String.format(
                        Locale.ROOT, "%-7s %s: %s", tag(change.outcome()), names.of(change.where()), what(change))));
        lines.add(verdict());
        return lines.stream().map(Text::printable).toList();
    }

    static boolean isNotable(Change change) {
        return change.outcome() != Outcome.WITHIN && change.outcome() != Outcome.PROBABLY_WITHIN;
    }

    Names names() {
        return names;
    }

    String verdict() {
        long doubtful = count(Outcome.PROBABLY_WITHIN);
        return switch (comparison.outcome()) {
                    case WORSE -> "Regression";
                    case UNCLEAR -> "Too noisy or incomplete to tell";
                    default -> "No regression";
                }
                + ": " + count(Outcome.WORSE) + " worse, " + count(Outcome.UNCLEAR) + " unclear, "
                + count(Outcome.BETTER) + " better, "
                + (count(Outcome.WITHIN) + doubtful) + " within tolerance"
                + (doubtful == 0 ? "." : " (for " + doubtful + " of those, noise could hide more).");
    }

    private long count(Outcome outcome) {
        return comparison.changes().stream()
                .filter(change -> change.outcome() == outcome)
                .count();
    }

    static String tag(Outcome outcome) {
        return switch (outcome) {
            case WORSE -> "WORSE";
            case UNCLEAR -> "UNCLEAR";
            case PROBABLY_WITHIN -> "within?";
            case WITHIN -> "within";
            case BETTER -> "better";
        };
    }

    private static String what(Change change) {
        if (!(change instanceof Change.Figure figure)) {
            return ((Change.Fact) change).text();
        }
        return figure.label() + " " + Text.number(figure.before()) + " -> " + Text.amount(figure.after(), figure.unit())
                + " ("
                + (figure.difference() == null ? "" : "change ") + interval(figure)
                + ", tolerance " + Text.number(figure.allowance()) + ")";
    }

    static String interval(Change.Figure figure) {
        Estimate.Interval difference = figure.difference();
        return difference == null ? "no interval" : signed(difference.low()) + " to " + signed(difference.high());
    }

    static String signed(double value) {
        return (value > 0 ? "+" : "") + Text.number(value);
    }

    private void missing(String side, List<Cell.Key> keys, List<String> warnings) {
        if (!keys.isEmpty()) {
            warnings.add("not in the " + side + " result, so not compared: "
                    + keys.stream().limit(LISTED_MISSING).map(names::of).collect(Collectors.joining("; "))
                    + (keys.size() > LISTED_MISSING ? "; and " + (keys.size() - LISTED_MISSING) + " more" : ""));
        }
    }

    private static void weaknesses(String side, Result result, List<String> warnings) {
        if (!result.complete()) {
            warnings.add(
                    "the " + side + " result is unfinished" + (result.error() == null ? "" : ": " + result.error()));
        }
        if (result.plan().repeats() < 2) {
            warnings.add(
                    "the " + side
                            + " result has one repeat, so its noise is unknown and no figure can be proven worse; set repeats to 3 or more");
        }
        long invalid = result.runs().stream()
                .filter(run -> run.verdict() == Verdict.INVALID)
                .count();
        if (invalid > 0) {
            warnings.add("left out of the " + side + " result: " + Text.count(invalid, "invalid run"));
        }
    }

    /** A plan names its target files, and its fingerprint does not cover what they say. */
    private static void differingTargets(Result before, Result after, List<String> warnings) {
        for (TargetInfo old : requireNonNullElse(before.plan().targets(), List.<TargetInfo>of())) {
            for (TargetInfo now : requireNonNullElse(after.plan().targets(), List.<TargetInfo>of())) {
                if (old.name().equals(now.name()) && !old.equals(now)) {
                    warnings.add("target " + old.name() + " has another "
                            + (old.digest().equals(now.digest()) ? "runtime" : "file") + " in the new result");
                }
            }
        }
    }

    private static String differingSettings(Result before, Result after) {
        Map<String, String> old = Provenance.settings(before);
        Map<String, String> now = Provenance.settings(after);
        String differences = Stream.concat(old.keySet().stream(), now.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(old.get(key), now.get(key)))
                .map(key -> key + " " + old.getOrDefault(key, "unset") + " -> " + now.getOrDefault(key, "unset"))
                .collect(Collectors.joining("; "));
        return differences.isEmpty() ? "" : ": " + differences;
    }
}
