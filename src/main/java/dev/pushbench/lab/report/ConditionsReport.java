package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Distance, bad clients and storms, for the console and for the report. Repeats are taken together. */
final class ConditionsReport {
    private static final double FULL_SHARE = 0.85;

    private ConditionsReport() {}

    /** The lines under a row of the console's table. */
    static List<String> details(List<RunResult> repeats) {
        List<String> lines = new ArrayList<>();
        distance(repeats)
                .ifPresent(distance -> lines.add(describe(distance) + ": median connect "
                        + millis(merge(repeats, RunResult::connectMs), Latency::p50)
                        + merge(repeats, RunResult::idlePingMs)
                                .map(ping -> ", idle ping " + millis(Optional.of(ping), Latency::p50))
                                .orElse("")));
        LossReport.details(repeats).ifPresent(lines::add);
        for (BadClients bad : badClients(repeats)) {
            String faults = Text.faults(bad.delivery());
            lines.add(Text.count(bad.clients(), bad.behaviour() + " client") + ", judged apart: p99 " + bound(repeats)
                    + millis(Optional.ofNullable(bad.latencyMs()), Latency::p99) + ", "
                    + (faults.isEmpty() ? "nothing lost" : faults)
                    + (bad.delivery().announced() > 0
                            ? " (" + Text.count(bad.delivery().announced()) + " announced)"
                            : "")
                    + ", "
                    + (bad.catchUpMs() == null && faults.isEmpty()
                            ? "nothing to catch up on"
                            : caughtUp(Optional.ofNullable(bad.catchUpMs()))));
        }
        storm(repeats).ifPresent(time -> lines.add("storm: " + caughtUp(Optional.of(time))));
        return lines;
    }

    static List<Block> tables(List<Cell> cells, Names names) {
        List<Row> distances = new ArrayList<>();
        List<Row> groups = new ArrayList<>();
        boolean anyBad =
                cells.stream().anyMatch(cell -> !badClients(cell.valid()).isEmpty());
        for (Cell cell : cells) {
            List<RunResult> runs = cell.valid();
            Optional<Latency> latency = deliveries(runs, RunResult::latencyMs, RunResult::delivery);
            distance(runs)
                    .filter(distance -> !distance.actsOnPackets())
                    .ifPresent(distance -> distances.add(TargetTables.row(
                            cell,
                            names,
                            Entry.ofText(describe(distance)),
                            entry(merge(runs, RunResult::idlePingMs), Latency::p50),
                            entry(merge(runs, RunResult::connectMs), Latency::p50),
                            underLoad(cell, latency, Latency::p50),
                            underLoad(cell, latency, Latency::p99))));
            List<BadClients> bad = badClients(runs);
            if (!runs.isEmpty() && (anyBad || storm(runs).isPresent())) {
                BadClients healthy = new BadClients(
                        "healthy",
                        cell.clients()
                                - bad.stream().mapToInt(BadClients::clients).sum(),
                        cell.delivery(),
                        latency.orElse(null),
                        storm(runs).orElse(null));
                Stream.concat(Stream.of(healthy), bad.stream()).forEach(group -> groups.add(row(cell, names, group)));
            }
        }
        return Stream.of(
                        TargetTables.table(
                                "Distance, shaped without packet loss",
                                distances,
                                "Path",
                                "Median idle ping (ms)",
                                "Median connect (ms)",
                                "p50 (ms)",
                                "p99 (ms)"),
                        TargetTables.table(
                                "Healthy and bad clients. All other latencies and audits are of the healthy ones.",
                                groups,
                                "Group",
                                "p50 (ms)",
                                "p99 (ms)",
                                "Faults",
                                "Median catch-up (ms)",
                                "Longest (ms)"))
                .flatMap(List::stream)
                .toList();
    }

    /** A full line makes any server look slow. */
    static Optional<String> caveat(List<Cell> cells) {
        long full = cells.stream()
                .flatMap(cell -> cell.valid().stream())
                .filter(ConditionsReport::filledItsLines)
                .count();
        return full == 0
                ? Optional.empty()
                : Optional.of(
                        "In " + Text.count(full, "run")
                                + " the traffic filled the clients' bandwidth, so the latency is that of the line. Lower rate or size, or raise bandwidth.");
    }

    private static boolean filledItsLines(RunResult run) {
        Double cap = distance(List.of(run)).map(Distance::bitsPerSecond).orElse(null);
        Double megabits = Metric.OUTBOUND.of(run);
        return cap != null
                && megabits != null
                && run.clients() > 0
                && megabits * 1e6 / run.clients() >= FULL_SHARE * cap;
    }

    /** Says whom the audit covers, where bad clients stand outside it. */
    static Optional<Block.Notice> audit(List<Cell> cells) {
        return cells.stream()
                .flatMap(cell -> badClients(cell.valid()).stream())
                .map(BadClients::delivery)
                .reduce(Delivery::plus)
                .map(bad -> new Block.Notice(
                        "That audit is of the healthy clients. Of the " + Text.count(bad.expected(), "message")
                                + " for bad clients, "
                                + (Text.faults(bad).isEmpty() ? "all arrived" : "there were " + Text.faults(bad))
                                + (bad.announced() > 0 ? "; gap notices announced " + Text.count(bad.announced()) : "")
                                + ".",
                        !Text.faults(bad).isEmpty()));
    }

    private static Row row(Cell cell, Names names, BadClients group) {
        Optional<Latency> latency = Optional.ofNullable(group.latencyMs());
        Optional<Latency> catchUp = Optional.ofNullable(group.catchUpMs());
        String faults = Text.faults(group.delivery());
        long announced = group.delivery().announced();
        return TargetTables.row(
                cell,
                names,
                Entry.ofText(Text.count(group.clients()) + " " + group.behaviour()),
                underLoad(cell, latency, Latency::p50),
                underLoad(cell, latency, Latency::p99),
                new Entry(
                        faults.isEmpty() ? "none" : faults,
                        announced > 0 ? Text.count(announced) + " announced" : "",
                        false),
                entry(catchUp, Latency::p50),
                new Entry(
                        entry(catchUp, Latency::max).text(),
                        catchUp.map(ConditionsReport::never).orElse(""),
                        true));
    }

    static String describe(Distance distance) {
        Double cap = distance.bitsPerSecond();
        return "round trip " + Text.number(distance.roundTripMs()) + " ms"
                + (distance.jitterMs() > 0 ? ", jitter " + Text.number(distance.jitterMs()) + " ms" : "")
                + (cap == null ? "" : ", " + Text.amount(cap / 1e6, Unit.MEGABITS_PER_SECOND))
                + (distance.packetLoss() == null
                        ? ""
                        : ", " + LossReport.percent(distance.packetLoss()) + " packet loss")
                + (distance.lossBurst() == null ? "" : " in bursts of " + distance.lossBurst());
    }

    private static String caughtUp(Optional<Latency> time) {
        return time.map(some -> "caught up in " + millis(time, Latency::p50) + " (longest " + millis(time, Latency::max)
                        + (some.missing() > 0 ? ", " + never(some) : "") + ")")
                .orElse("none was seen to catch up");
    }

    private static String never(Latency time) {
        return time.missing() > 0 ? Text.count(time.missing()) + " never" : "";
    }

    static String millis(Optional<Latency> latency, Function<Latency, @Nullable Double> statistic) {
        return figure(latency, statistic)
                .map(value -> Text.amount(value, Unit.MILLISECONDS))
                .orElse("not measured");
    }

    static Entry entry(Optional<Latency> latency, Function<Latency, @Nullable Double> statistic) {
        return Entry.ofNumber(figure(latency, statistic).map(Text::number).orElse(Text.ABSENT));
    }

    private static Entry underLoad(
            Cell cell, Optional<Latency> latency, Function<Latency, @Nullable Double> statistic) {
        return Entry.ofNumber(figure(latency, statistic)
                .map(value -> (Double.isInfinite(value) ? "" : bound(cell.valid())) + Text.number(value))
                .orElse(Text.ABSENT));
    }

    /** All repeats are merged here, so one in doubt makes an upper bound of them. */
    private static String bound(List<RunResult> repeats) {
        return repeats.stream().anyMatch(RunResult::isDoubted) ? Text.AT_MOST : "";
    }

    private static Optional<Double> figure(Optional<Latency> latency, Function<Latency, @Nullable Double> statistic) {
        return latency.map(some -> requireNonNullElse(statistic.apply(some), Double.POSITIVE_INFINITY));
    }

    static List<Hardship> hardships(List<RunResult> repeats) {
        return repeats.stream()
                .map(RunResult::hardship)
                .filter(Objects::nonNull)
                .toList();
    }

    static Optional<Distance> distance(List<RunResult> repeats) {
        return hardships(repeats).stream().findFirst().map(Hardship::distance);
    }

    private static Optional<Latency> storm(List<RunResult> repeats) {
        return merge(hardships(repeats), Hardship::stormMs);
    }

    private static List<BadClients> badClients(List<RunResult> repeats) {
        return Analysis.group(
                        repeats.stream()
                                .flatMap(run -> run.badClients().stream())
                                .toList(),
                        BadClients::behaviour)
                .stream()
                .map(same -> new BadClients(
                        same.get(0).behaviour(),
                        same.get(0).clients(),
                        same.stream().map(BadClients::delivery).reduce(Delivery.NONE, Delivery::plus),
                        deliveries(same, BadClients::latencyMs, BadClients::delivery)
                                .orElse(null),
                        merge(same, BadClients::catchUpMs).orElse(null)))
                .toList();
    }

    /** A repeat in which nothing arrived has no histogram, and its losses must still count. */
    private static <T> Optional<Latency> deliveries(
            List<T> repeats, Function<T, @Nullable Latency> source, Function<T, @Nullable Delivery> audit) {
        long unseen = repeats.stream()
                .filter(repeat -> source.apply(repeat) == null)
                .map(audit)
                .filter(Objects::nonNull)
                .mapToLong(Delivery::lost)
                .sum();
        return merge(repeats, source).map(seen -> Latency.of(seen.decode(), seen.missing() + unseen));
    }

    static <T> Optional<Latency> merge(List<T> holders, Function<T, @Nullable Latency> source) {
        List<Latency> parts =
                holders.stream().map(source).filter(Objects::nonNull).toList();
        Histogram micros = new Histogram(3);
        parts.forEach(part -> micros.add(part.decode()));
        return Optional.ofNullable(
                Latency.of(micros, parts.stream().mapToLong(Latency::missing).sum()));
    }
}
