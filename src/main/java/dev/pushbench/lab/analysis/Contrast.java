package dev.pushbench.lab.analysis;

import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.SettingTrait;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a condition, such as TLS or distance, did to a contender: two cells that differ in nothing else. */
public record Contrast(Cell base, Cell changed) {
    private static final Pattern CONDITION = Pattern.compile(Setting.with(SettingTrait.CONDITION)
            .map(Setting::key)
            .collect(Collectors.joining("|", "(?<![^ ])(?:", ")=[^ ]+")));

    /** Each is set against the first of its kind in the plan. The steps of searches are not comparable so. */
    public static List<Contrast> of(Analysis analysis) {
        List<Cell> measured = analysis.cells().stream()
                .filter(cell -> !cell.valid().isEmpty() && cell.broken() == 0)
                .filter(cell -> analysis.headrooms(cell.workload()).isEmpty())
                .toList();
        return Analysis.group(measured, cell -> List.of(rest(cell), cell.clients(), cell.contender())).stream()
                .flatMap(alike -> alike.stream().skip(1).map(cell -> new Contrast(alike.get(0), cell)))
                .toList();
    }

    /** Such as {@code tls=true}; empty if the cell's variant names none. */
    public static String conditions(Cell cell) {
        return CONDITION
                .matcher(cell.workload().variant())
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining(" "));
    }

    /** The cell's workload without its conditions. */
    public static Workload rest(Cell cell) {
        String others = CONDITION.matcher(cell.workload().variant()).replaceAll("");
        return new Workload(
                cell.workload().scenario(), others.replaceAll(" +", " ").strip());
    }

    /** The changed figure over the base's; null unless both are measured, finite and not in doubt. */
    public @Nullable Double ratio(Metric metric) {
        Estimate before = base.estimate(metric);
        Estimate after = changed.estimate(metric);
        if (before == null || after == null || Double.isInfinite(before.value()) || inDoubt(metric)) {
            return null;
        }
        double ratio = after.value() / before.value();
        return Double.isFinite(ratio) ? ratio : null;
    }

    /** Whether either figure is only an upper bound. */
    public boolean inDoubt(Metric metric) {
        return Stream.of(base.estimate(metric), changed.estimate(metric))
                .anyMatch(figure -> figure != null && figure.atMost());
    }

    /** Whether there are repeats, and they leave it open that nothing changed. */
    public boolean withinNoise(Metric metric) {
        Estimate before = base.estimate(metric);
        Estimate after = changed.estimate(metric);
        Estimate.Interval change = before == null || after == null ? null : after.minus(before);
        return change != null && change.low() <= 0 && change.high() >= 0;
    }
}
