package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Digest;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.report.Block.Table;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.Machine;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.PlanInfo;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Study;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of a report that say where its figures came from. */
final class Provenance {
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Provenance() {}

    static String summary(Result result) {
        Objective objective = result.plan().objective();
        return Text.count(result.runs().size(), "run") + (result.plan().quick() ? " of the quick form" : "")
                + " · objective "
                + objective.allLimits().stream().map(Limit::describe).collect(Collectors.joining(", ")) + " · "
                + time(result.startedAt());
    }

    static String time(Instant instant) {
        return MINUTE.format(instant);
    }

    static String machine(Machine machine) {
        return machine.cpu() + ", " + Text.count(machine.cores(), "core")
                + (machine.cpuQuota() == null ? "" : " under a CPU quota of " + Text.number(machine.cpuQuota())) + ", "
                + Text.number(machine.memoryBytes() / 1e9) + " GB, " + machine.os() + ", " + machine.java();
    }

    /** The results that a comparison or a trend rests on. */
    static Table results(List<Digest> results) {
        List<Row> rows = new ArrayList<>();
        for (Digest one : results) {
            Result result = one.result();
            Digest.Counts counts = one.counts();
            List<Block.Entry> entries = new ArrayList<>();
            entries.add(new Block.Entry(
                    one.name(), result.plan().name() + (result.complete() ? "" : ", unfinished"), false));
            entries.add(Block.Entry.ofText(time(result.startedAt())));
            Stream.of(counts.runs(), counts.failed(), counts.invalid(), counts.doubted())
                    .forEach(count -> entries.add(Block.Entry.ofNumber(Text.count(count))));
            entries.add(new Block.Entry(machine(result.machine()), build(result), false));
            rows.add(new Row("", entries));
        }
        return Table.of("", List.of("Result", "Started", "Runs", "Failed", "Invalid", "In doubt", "Machine"), rows);
    }

    private static String build(Result result) {
        return "pushbench " + result.version() + ", commit " + requireNonNullElse(result.commit(), "unknown");
    }

    static List<Block> study(PlanInfo plan) {
        Study study = plan.study();
        if (study == null) {
            return List.of();
        }
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Paragraph("The plan follows: " + study.source()));
        if (!study.figures().isEmpty()) {
            blocks.add(Table.of(
                    "Its figures, from other hardware and servers: compare their shape and ranking, not their size",
                    study.figures().get(0),
                    study.figures().stream().skip(1).map(Row::ofText).toList()));
        }
        List<String> departures = new ArrayList<>(study.departures());
        if (plan.quick()) {
            departures.add("This is the quick form, which runs less than the study did.");
        }
        if (!departures.isEmpty()) {
            blocks.add(new Block.Heading("Where this plan departs from it"));
            blocks.add(new Block.Bullets(departures));
        }
        return blocks;
    }

    static List<Block> setup(Result result) {
        List<Block> blocks = new ArrayList<>();
        if (result.plan().description() != null) {
            blocks.add(new Block.Paragraph(result.plan().description()));
        }
        blocks.add(new Block.Paragraph("To measure it again:"));
        blocks.add(new Block.Code(result.command()));
        List<Row> facts = new ArrayList<>();
        facts.add(Row.ofText(List.of("Machine", machine(result.machine()))));
        facts.add(Row.ofText(List.of("Build", build(result))));
        result.runs().stream()
                .map(RunResult::server)
                .filter(Objects::nonNull)
                .map(Provenance::server)
                .distinct()
                .forEach(server -> facts.add(Row.ofText(List.of("Server", server))));
        blocks.add(Table.of("", List.of("Part", "As measured"), facts));
        blocks.add(new Block.Fold(
                "Settings",
                false,
                List.of(Table.of(
                        "",
                        List.of("Setting", "Values"),
                        settings(result).entrySet().stream()
                                .map(setting -> Row.ofText(List.of(setting.getKey(), setting.getValue())))
                                .toList()))));
        return blocks;
    }

    private static String server(ServerCost server) {
        return requireNonNullElse(server.command(), "already running")
                + (server.cores() == null ? "" : "; " + Text.count(server.cores(), "core"))
                + (server.pinned() ? ", apart from the load generator" : "; not pinned apart from the load generator");
    }

    /** Each setting with all the values that it took. */
    static Map<String, String> settings(Result result) {
        Map<String, Set<String>> values = new TreeMap<>();
        Stream.concat(
                        Stream.of(result.plan().settings()),
                        result.runs().stream().map(RunResult::settings))
                .forEach(settings ->
                        settings.forEach((key, value) -> values.computeIfAbsent(key, unused -> new LinkedHashSet<>())
                                .add(value)));
        Map<String, String> joined = new TreeMap<>();
        values.forEach((key, taken) -> joined.put(key, String.join(", ", taken)));
        return joined;
    }
}
