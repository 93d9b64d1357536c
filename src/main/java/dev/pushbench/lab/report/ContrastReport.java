package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Contrast;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What each swept condition did to each contender, as multiples of its figures without it. */
final class ContrastReport {
    private static final int CONSOLE_LINES = 12;
    private static final List<Metric> FIGURES = Metric.in(View.CONTRAST);

    private ContrastReport() {}

    static List<String> lines(Analysis analysis, Names names) {
        List<Contrast> all = Contrast.of(analysis);
        List<String> lines = new ArrayList<>();
        for (List<Contrast> group : byChange(all.subList(0, Math.min(all.size(), CONSOLE_LINES)))) {
            lines.add(heading(group.get(0)));
            group.forEach(contrast -> lines.add("  " + sentence(contrast, names)));
        }
        if (all.size() > CONSOLE_LINES) {
            lines.add("The report has " + Text.count(all.size() - CONSOLE_LINES, "more such comparison") + ".");
        }
        return lines;
    }

    static List<Block> blocks(Analysis analysis, Names names) {
        return byChange(Contrast.of(analysis)).stream()
                .flatMap(group -> Stream.<Block>of(
                        new Block.Heading(heading(group.get(0))),
                        new Block.Bullets(group.stream()
                                .map(contrast -> sentence(contrast, names))
                                .toList())))
                .toList();
    }

    private static List<List<Contrast>> byChange(List<Contrast> contrasts) {
        return Analysis.group(contrasts, ContrastReport::heading);
    }

    private static String heading(Contrast contrast) {
        String base = Contrast.conditions(contrast.base());
        String changed = Contrast.conditions(contrast.changed());
        return (changed.isEmpty() ? "none" : changed) + " against " + (base.isEmpty() ? "none" : base);
    }

    private static String sentence(Contrast contrast, Names names) {
        List<String> changes = new ArrayList<>();
        for (Metric metric : FIGURES) {
            Double ratio = contrast.ratio(metric);
            if (contrast.inDoubt(metric)) {
                changes.add(metric.label() + " in doubt");
            } else if (ratio != null) {
                changes.add(String.format(
                        Locale.ROOT,
                        "%s x%.2f%s",
                        metric.label(),
                        ratio,
                        contrast.withinNoise(metric) ? " (within noise)" : ""));
            }
        }
        String faults = Text.faults(contrast.changed().delivery());
        if (!faults.isEmpty()) {
            changes.add(faults);
        }
        return names.of(contrast.changed().contender()) + " in " + Names.of(Contrast.rest(contrast.changed())) + ", "
                + Text.count(contrast.changed().clients(), "client") + ": "
                + (changes.isEmpty() ? "no figure to compare" : String.join(", ", changes)) + ".";
    }
}
