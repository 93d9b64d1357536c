package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Cells that belong on one horizontal axis: the clients, or where a scenario varies more in its other settings, those.
 *
 * @param positions where each cell stands on the axis
 * @param ordered whether the axis is a quantity, so that a line between two points means something
 */
record Sweep(String title, Chart.Axis axis, boolean ordered, List<Cell> cells, Map<Cell, Chart.Tick> positions) {
    private static final Pattern SETTING = Pattern.compile("(?:^| )([a-z][a-z0-9.-]*)=");
    private static final Pattern QUANTITY =
            Pattern.compile("(1/)?(\\d+(?:\\.\\d+)?)(|B|KB|MB|GB|ms|s|m|h|/s|%|kbit/s|Mbit/s)");

    static List<Sweep> of(Analysis analysis, Names names) {
        List<Sweep> sweeps = new ArrayList<>();
        for (List<Cell> scenario :
                Analysis.group(analysis.cells(), cell -> cell.workload().scenario())) {
            List<List<Cell>> variants = Analysis.group(scenario, Cell::workload);
            List<List<Cell>> sizes = Analysis.group(scenario, Cell::clients);
            if (variants.size() > sizes.size() && analysis.result().capacities().isEmpty()) {
                sizes.forEach(cells -> sweeps.add(
                        Analysis.group(cells, Cell::workload).size() > 1
                                ? overVariants(cells)
                                : overContenders(cells, names)));
            } else {
                variants.forEach(cells -> sweeps.add(
                        Analysis.group(cells, Cell::clients).size() > 1
                                ? overClients(cells)
                                : overContenders(cells, names)));
            }
        }
        return sweeps;
    }

    Chart.Tick position(Cell cell) {
        return requireNonNull(positions.get(cell));
    }

    /** Whether the axis is only the contenders, side by side. */
    boolean single() {
        return axis.label().isEmpty();
    }

    private static Sweep overClients(List<Cell> cells) {
        return new Sweep(
                Names.of(cells.get(0).workload()),
                Chart.Axis.linear("clients"),
                true,
                cells,
                place(cells, cell -> new Chart.Tick(cell.clients(), Text.count(cell.clients()))));
    }

    static Sweep overContenders(List<Cell> cells, Names names) {
        Cell first = cells.get(0);
        return labelled(
                Names.of(first.workload()) + ", " + Text.count(first.clients(), "client"),
                "",
                false,
                cells,
                cell -> new Chart.Tick(cells.indexOf(cell), names.of(cell.contender())));
    }

    private static Sweep overVariants(List<Cell> cells) {
        List<String> variants =
                cells.stream().map(cell -> cell.workload().variant()).distinct().toList();
        List<String> keys = variants.stream()
                .flatMap(variant -> SETTING.matcher(variant).results())
                .map(key -> key.group(1))
                .distinct()
                .toList();
        boolean ordered = keys.size() == 1 && variants.stream().allMatch(variant -> quantity(values(variant)) != null);
        return labelled(
                cells.get(0).workload().scenario() + ", "
                        + Text.count(cells.get(0).clients(), "client"),
                keys.isEmpty() ? "variant" : String.join(", ", keys),
                ordered,
                cells,
                cell -> {
                    String variant = cell.workload().variant();
                    return new Chart.Tick(
                            ordered ? requireNonNull(quantity(values(variant))) : variants.indexOf(variant),
                            values(variant));
                });
    }

    private static Sweep labelled(
            String title, String label, boolean ordered, List<Cell> cells, Function<Cell, Chart.Tick> where) {
        List<Chart.Tick> ticks = cells.stream()
                .map(where)
                .distinct()
                .sorted(Comparator.comparingDouble(Chart.Tick::value))
                .toList();
        double least = ticks.get(0).value();
        boolean logarithmic =
                ordered && least > 0 && ticks.get(ticks.size() - 1).value() >= 20 * least;
        return new Sweep(
                title,
                new Chart.Axis(label, logarithmic, ticks),
                ordered,
                cells.stream()
                        .sorted(Comparator.comparingDouble(
                                cell -> where.apply(cell).value()))
                        .toList(),
                place(cells, where));
    }

    private static Map<Cell, Chart.Tick> place(List<Cell> cells, Function<Cell, Chart.Tick> where) {
        return cells.stream().collect(Collectors.toMap(cell -> cell, where));
    }

    /** A variant without its keys. */
    private static String values(String variant) {
        return SETTING.matcher(variant).replaceAll(", ").replaceFirst("^, ", "");
    }

    /** Reads a size, a time, a rate or a count as a plan prints it; null for anything else. */
    private static @Nullable Double quantity(String text) {
        Matcher parts = QUANTITY.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        double amount = Double.parseDouble(parts.group(2))
                * switch (parts.group(3)) {
                    case "KB" -> 0x1p10;
                    case "MB" -> 0x1p20;
                    case "GB" -> 0x1p30;
                    case "ms" -> 0.001;
                    case "Mbit/s" -> 1000.0;
                    case "m" -> 60.0;
                    case "h" -> 3600.0;
                    default -> 1.0;
                };
        return parts.group(1) == null ? amount : 1 / amount;
    }
}
