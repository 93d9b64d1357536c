package dev.pushbench.lab.analysis;

import dev.pushbench.lab.LabException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How much worse each compared figure may get. */
public final class Tolerances {
    private static final Pattern TERM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(.*)");

    private static final List<ComparisonRule> RULES = Stream.concat(
                    Metric.ALL.stream()
                            .sorted(Comparator.comparing(Metric::isFault))
                            .flatMap(metric -> metric.rule().stream()),
                    Stream.of(ComparisonRule.CAPACITY))
            .toList();

    private final Map<ComparisonRule, Tolerance> allowed = new HashMap<>();

    private record Tolerance(double share, double amount) {}

    /** Takes settings such as {@code p99=20%}, {@code p50=10%+1ms} or {@code memory=off}, over the defaults. */
    public Tolerances(List<String> settings) {
        for (String setting :
                Stream.concat(defaults().stream(), settings.stream()).toList()) {
            String[] parts = setting.replace(" ", "").split("=", 2);
            ComparisonRule rule = RULES.stream()
                    .filter(known -> parts.length == 2 && known.name().equalsIgnoreCase(parts[0]))
                    .findFirst()
                    .orElseThrow(
                            () -> new LabException("tolerance '" + setting + "' must read like p99=20%, for one of "
                                    + RULES.stream().map(ComparisonRule::name).collect(Collectors.joining(", "))));
            if (parts[1].equalsIgnoreCase("off")) {
                allowed.remove(rule);
            } else {
                allowed.put(rule, parse(rule, parts[1]));
            }
        }
    }

    public static List<String> defaults() {
        return RULES.stream().map(rule -> rule.name() + "=" + rule.tolerance()).toList();
    }

    /** In the figure's unit; null if the figure is not compared. */
    @Nullable
    Double allowance(ComparisonRule rule, double before) {
        Tolerance tolerance = allowed.get(rule);
        return tolerance == null ? null : tolerance.share() * before + tolerance.amount();
    }

    private static Tolerance parse(ComparisonRule rule, String text) {
        double share = 0;
        double amount = 0;
        for (String term : text.split("\\+", -1)) {
            Matcher parts = TERM.matcher(term);
            String unit = parts.matches() ? parts.group(2) : "";
            if (unit.equals("%")) {
                share += Double.parseDouble(parts.group(1)) / 100;
            } else if (unit.equalsIgnoreCase(rule.unit().symbol())) {
                amount += Double.parseDouble(parts.group(1));
            } else {
                throw new LabException("tolerance '" + text + "' for " + rule.name() + " must be a share such as 20%"
                        + (rule.unit() == Unit.PERCENT
                                ? ""
                                : ", an amount such as 2" + rule.unit().symbol() + ", both joined by +")
                        + ", or off");
            }
        }
        return new Tolerance(share, amount);
    }
}
