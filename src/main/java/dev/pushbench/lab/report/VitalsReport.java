package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Trend;
import dev.pushbench.lab.analysis.Vital;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Vitals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The peaks and trends of a server's vitals, for the console and for the report. */
final class VitalsReport {
    private static final int OPEN_GROUPS = 2;
    private static final int MOST_GROUPS = 24;
    private static final int MOST_POINTS = 200;

    private VitalsReport() {}

    /** The lines under a row of the console's table: trends where there are any, or else peaks. */
    static List<String> details(List<RunResult> repeats) {
        List<String> trends = repeats.stream()
                .map(Trend::of)
                .filter(own -> !own.isEmpty())
                .map(own -> "trend: "
                        + own.stream()
                                .map(trend -> describe(trend) + " (" + course(trend) + ")")
                                .collect(Collectors.joining(", ")))
                .toList();
        String peaks = Vital.OF_OVERLOAD.stream()
                .flatMap(vital ->
                        vital.peak(repeats).map(peak -> vital.label() + " " + Text.amount(peak, vital.unit())).stream())
                .collect(Collectors.joining("; "));
        return !trends.isEmpty() || peaks.isEmpty() ? trends : List.of("peaks: " + peaks);
    }

    /** Says where a soak found nothing rising. */
    static List<String> level(List<Cell> cells, Names names) {
        return cells.stream()
                .filter(cell -> !cell.valid().isEmpty()
                        && cell.valid().stream()
                                .map(Trend::of)
                                .allMatch(trends ->
                                        !trends.isEmpty() && trends.stream().noneMatch(Trend::rising)))
                .map(cell -> "Level on " + names.of(cell.contender()) + " with " + Text.count(cell.clients(), "client")
                        + ": "
                        + Text.and(Trend.of(cell.valid().get(0)).stream()
                                .map(trend -> trend.vital().label())
                                .toList()) + ".")
                .toList();
    }

    /** A warning for each contender whose server did not stay level, and one for runs that were too short to tell. */
    static List<String> caveats(List<Cell> cells, Names names) {
        List<String> caveats = new ArrayList<>();
        for (Cell cell : cells) {
            List<String> rising = cell.valid().stream()
                    .flatMap(run -> Trend.of(run).stream())
                    .filter(Trend::rising)
                    .map(VitalsReport::describe)
                    .toList();
            if (!rising.isEmpty()) {
                caveats.add("Not level on " + names.of(cell.contender()) + " in " + Names.of(cell.workload()) + ": "
                        + Text.and(rising) + ".");
            }
        }
        if (cells.stream().flatMap(cell -> cell.valid().stream()).anyMatch(Trend::lacksReadings)) {
            caveats.add(
                    "Too few readings for every trend. Make duration at least ten times gc-every and vitals-every.");
        }
        return caveats;
    }

    static List<Block> blocks(Analysis analysis, Names names) {
        List<Cell> cells = analysis.cells().stream()
                .filter(cell -> cell.valid().stream().anyMatch(run -> run.vitals() != null))
                .toList();
        List<Block> blocks = new ArrayList<>(trends(cells, names));
        blocks.addAll(peaks(cells, names));
        List<List<Cell>> groups = Analysis.group(cells, cell -> List.of(cell.workload(), cell.clients()));
        for (List<Cell> group : groups.subList(0, Math.min(groups.size(), MOST_GROUPS))) {
            String title = Names.of(group.get(0).workload()) + ", "
                    + Text.count(group.get(0).clients(), "client");
            List<Chart> charts = Stream.of(Vital.values())
                    .map(vital -> chart(vital, title, group, analysis, names))
                    .filter(Chart::saysSomething)
                    .toList();
            if (!charts.isEmpty()) {
                blocks.add(
                        new Block.Fold(title, groups.indexOf(group) < OPEN_GROUPS, List.of(new Block.Figures(charts))));
            }
        }
        if (!cells.isEmpty()) {
            blocks.add(new Block.Paragraph(
                    "A chart shows the first valid repeat. A line ends, or has few points, where the server stopped answering."
                            + " Messages that wait to be published sit in the publisher or its socket, and cost the server no memory."
                            + (groups.size() > MOST_GROUPS ? " The rest is in vitals.csv." : "")));
        }
        return blocks;
    }

    private static List<Block> trends(List<Cell> cells, Names names) {
        List<Row> rows = new ArrayList<>();
        for (Cell cell : cells) {
            cell.valid().stream()
                    .flatMap(run -> Trend.of(run).stream())
                    .forEach(trend -> rows.add(TargetTables.row(
                            cell,
                            names,
                            Entry.ofText(title(trend.vital())),
                            TargetTables.number(trend.early()),
                            TargetTables.number(trend.late()),
                            TargetTables.number(trend.perHour()),
                            Entry.ofText(course(trend)))));
        }
        return TargetTables.table(
                "Trends after the first quarter of the load",
                rows,
                "Resource",
                "First third",
                "Last third",
                "Slope an hour",
                "Course");
    }

    private static List<Block> peaks(List<Cell> cells, Names names) {
        List<Row> rows = cells.stream()
                .map(cell -> TargetTables.row(
                        cell,
                        names,
                        Stream.concat(
                                        Vital.OF_OVERLOAD.stream()
                                                .map(vital -> TargetTables.number(
                                                        vital.peak(cell.valid()).orElse(null))),
                                        Stream.of(Entry.ofText(ending(cell))))
                                .toArray(Entry[]::new)))
                .toList();
        return TargetTables.table(
                "The highest readings in load and drain",
                rows,
                Stream.concat(Vital.OF_OVERLOAD.stream().map(VitalsReport::title), Stream.of("The server"))
                        .toArray(String[]::new));
    }

    private static String ending(Cell cell) {
        return cell.valid().stream()
                .map(RunResult::server)
                .filter(Objects::nonNull)
                .map(ServerCost::exit)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("kept running");
    }

    private static Chart chart(Vital vital, String subtitle, List<Cell> cells, Analysis analysis, Names names) {
        List<Chart.Series> series = new ArrayList<>();
        for (Cell cell : cells) {
            List<Vitals> readings = vital.readings(cell.valid().get(0));
            int every = 1 + readings.size() / MOST_POINTS;
            List<Chart.Point> points = IntStream.iterate(0, i -> i < readings.size(), i -> i + every)
                    .mapToObj(readings::get)
                    .map(vitals -> Chart.Point.at(vitals.at(), requireNonNull(vital.of(vitals))))
                    .toList();
            series.add(new Chart.Series(
                    names.of(cell.contender()), analysis.contenders().indexOf(cell.contender()), points));
        }
        return new Chart(
                title(vital),
                subtitle,
                Chart.Axis.linear("seconds from the start of the load"),
                Chart.Axis.of(vital.unit()),
                true,
                series,
                List.of(),
                List.of());
    }

    private static String title(Vital vital) {
        return Text.titled(Text.capital(vital.label()), vital.unit());
    }

    private static String describe(Trend trend) {
        return trend.vital().label() + " " + Text.number(trend.early()) + " to "
                + Text.amount(trend.late(), trend.vital().unit());
    }

    private static String course(Trend trend) {
        return trend.rising() ? "RISING" : "level";
    }
}
