package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Digest;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.History;
import dev.pushbench.lab.analysis.History.Course;
import dev.pushbench.lab.analysis.History.Shift;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** What the console and the page say of many results over time. */
@API(status = INTERNAL)
public final class TrendOutline {
    private static final int OPEN_PARTS = 3;
    private static final int OPEN_ROWS = 12;
    private static final int MOST_TICKS = 24;

    private final History history;
    private final List<Digest> results;
    private final List<Contender> contenders;
    private final Names names;

    private record Found(Course course, Shift shift) {}

    public TrendOutline(History history) {
        this.history = history;
        results = history.results();
        contenders = history.courses().stream()
                .map(course -> course.where().contender())
                .distinct()
                .toList();
        names = new Names(contenders);
    }

    /** Why the results may not be on equal terms, and what could hide a shift. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        changes("the machine", one -> Provenance.machine(one.result().machine()))
                .ifPresent(warnings::add);
        changes("the plan", one -> one.result().plan().fingerprint()).ifPresent(warnings::add);
        changes(
                        "a target's file or runtime",
                        one -> requireNonNullElse(one.result().plan().targets(), List.of()))
                .ifPresent(warnings::add);
        share("unfinished", one -> !one.result().complete()).ifPresent(warnings::add);
        share("with invalid runs, which are left out", one -> one.counts().invalid() > 0)
                .ifPresent(warnings::add);
        share(
                        "with a latency in doubt, which is neither charted nor judged",
                        one -> one.counts().doubted() > 0)
                .ifPresent(warnings::add);
        share(
                        "with one repeat, so that a shift shows only once it has lasted",
                        one -> one.result().plan().repeats() < 2)
                .ifPresent(warnings::add);
        Digest latest = results.get(results.size() - 1);
        if (latest.counts().failed() > 0) {
            warnings.add("the latest result has " + Text.count(latest.counts().failed(), "failed run"));
        }
        return warnings.stream().map(Text::printable).toList();
    }

    /** Each shift, the oldest first, and then their count. */
    public List<String> lines() {
        Stream<String> shifts = shifts().stream()
                .map(found -> String.format(
                        Locale.ROOT,
                        "%-7s %s: %s: %s %s -> %s",
                        direction(found.shift()),
                        results.get(found.shift().result()).name(),
                        names.of(found.course().where()),
                        found.course().label(),
                        Text.number(found.shift().before()),
                        Text.amount(found.shift().after(), found.course().unit())));
        return Stream.concat(shifts, Stream.of(summary())).map(Text::printable).toList();
    }

    public Document document() {
        List<Block> answer = new ArrayList<>(List.of(new Block.Headline(summary(), "")));
        warnings().forEach(warning -> answer.add(new Block.Notice(Text.capital(warning) + ".", true)));
        List<Found> shifts = new ArrayList<>(shifts());
        shifts.sort(Comparator.comparingInt(found -> -found.shift().result()));
        if (!shifts.isEmpty()) {
            answer.add(new Block.Fold("Shifts, the latest first", shifts.size() <= OPEN_ROWS, List.of(table(shifts))));
        }
        return new Document(
                "trend",
                Provenance.time(results.get(0).result().startedAt()) + " to "
                        + Provenance.time(
                                results.get(results.size() - 1).result().startedAt()),
                List.of(
                        new Document.Section("Answer", answer),
                        new Document.Section("Figures", figures()),
                        new Document.Section("Results", List.of(Provenance.results(results)))));
    }

    private String summary() {
        List<Found> shifts = shifts();
        long worse = shifts.stream().filter(found -> found.shift().worse()).count();
        return "Over " + Text.count(results.size(), "result") + ", "
                + (shifts.isEmpty()
                        ? "no figure was shown to shift beyond its tolerance."
                        : Text.count(worse, "shift") + " for the worse and " + Text.count(shifts.size() - worse)
                                + " for the better.");
    }

    private List<Found> shifts() {
        return history.courses().stream()
                .flatMap(course -> course.shifts().stream().map(shift -> new Found(course, shift)))
                .sorted(Comparator.comparingInt(found -> found.shift().result()))
                .toList();
    }

    private Block.Table table(List<Found> shifts) {
        List<Row> rows = new ArrayList<>();
        for (Found found : shifts) {
            Shift shift = found.shift();
            Digest first = results.get(shift.result());
            rows.add(new Row(
                    shift.worse() ? Verdict.FAIL.label() : "",
                    List.of(
                            new Entry(
                                            first.name(),
                                            Provenance.time(first.result().startedAt()),
                                            false)
                                    .sortedAt(shift.result()),
                            Entry.ofText(names.of(found.course().where())),
                            Entry.ofText(direction(shift)),
                            Entry.ofText(Text.heading(
                                    found.course().label(), found.course().unit())),
                            Entry.ofNumber(Text.number(shift.before())),
                            Entry.ofNumber(Text.number(shift.after())))));
        }
        return Block.Table.of("", List.of("First in", "Where", "Shift", "Figure", "Before", "After"), rows);
    }

    /** The workloads in which something shifted come first. */
    private List<Block> figures() {
        List<List<Course>> groups = new ArrayList<>(Analysis.group(
                history.courses(),
                course -> List.of(course.where().workload(), course.where().clients())));
        groups.sort(Comparator.comparing(
                group -> group.stream().allMatch(course -> course.shifts().isEmpty())));
        Chart.Axis axis = axis();
        List<Block> blocks = new ArrayList<>();
        for (List<Course> group : groups) {
            String title = Names.size(group.get(0).where());
            // A level line is an answer here, but a lone dot is not.
            List<Chart> charts = Analysis.group(group, Course::label).stream()
                    .map(courses -> chart(title, axis, courses))
                    .filter(Chart::spansPlaces)
                    .toList();
            if (!charts.isEmpty()) {
                blocks.add(new Block.Fold(title, blocks.size() < OPEN_PARTS, List.of(new Block.Figures(charts))));
            }
        }
        blocks.add(
                new Block.Paragraph(
                        "A point is the mean of a result's repeats, with its 95% interval. The results stand evenly spaced, in order of their start."
                                + " A word beside a point marks the first result at a new level. A fault is charted only if it occurred."));
        return blocks;
    }

    private Chart chart(String subtitle, Chart.Axis axis, List<Course> courses) {
        Course first = courses.get(0);
        return new Chart(
                Text.heading(first.label(), first.unit()),
                subtitle,
                axis,
                Chart.Axis.of(first.unit()),
                true,
                courses.stream().map(this::series).toList(),
                List.of(),
                List.of());
    }

    private Chart.Series series(Course course) {
        Map<Integer, String> marks =
                course.shifts().stream().collect(Collectors.toMap(Shift::result, TrendOutline::direction));
        List<Chart.Point> points = new ArrayList<>();
        course.values().forEach((result, value) -> {
            Estimate estimate = value.estimate();
            if (!estimate.atMost()) {
                points.add(new Chart.Point(
                        result,
                        estimate.value(),
                        estimate.interval(),
                        value.failed(),
                        value.bound() ? "≥" : marks.getOrDefault(result, "")));
            }
        });
        Contender contender = course.where().contender();
        return new Chart.Series(names.of(contender), contenders.indexOf(contender), points);
    }

    private Chart.Axis axis() {
        Duration span = Duration.between(
                results.get(0).result().startedAt(),
                results.get(results.size() - 1).result().startedAt());
        DateTimeFormatter brief = DateTimeFormatter.ofPattern(span.toDays() < 1 ? "HH:mm" : "d MMM", Locale.ENGLISH)
                .withZone(ZoneOffset.UTC);
        List<Chart.Tick> ticks = new ArrayList<>();
        List<Chart.Tick> full = new ArrayList<>();
        for (int index = 0; index < results.size(); index++) {
            Instant start = results.get(index).result().startedAt();
            if (index % (1 + results.size() / MOST_TICKS) == 0 || index == results.size() - 1) {
                ticks.add(new Chart.Tick(index, brief.format(start)));
            }
            full.add(new Chart.Tick(index, results.get(index).name() + ", " + Provenance.time(start)));
        }
        return new Chart.Axis("result", false, ticks, full);
    }

    private static String direction(Shift shift) {
        return shift.worse() ? "WORSE" : "better";
    }

    private Optional<String> changes(String what, Function<Digest, Object> trait) {
        List<String> changed = IntStream.range(1, results.size())
                .filter(index -> !trait.apply(results.get(index)).equals(trait.apply(results.get(index - 1))))
                .mapToObj(index -> results.get(index).name())
                .toList();
        return changed.isEmpty()
                ? Optional.empty()
                : Optional.of(what + " changed " + (changed.size() > 1 ? changed.size() + " times, last " : "") + "in "
                        + changed.get(changed.size() - 1));
    }

    private Optional<String> share(String what, Predicate<Digest> has) {
        long count = results.stream().filter(has).count();
        return count == 0
                ? Optional.empty()
                : Optional.of("results " + what + ": " + Text.count(count) + " of " + Text.count(results.size()));
    }
}
