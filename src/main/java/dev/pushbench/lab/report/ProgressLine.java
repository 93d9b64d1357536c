package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** How a plan stands, in one line. */
final class ProgressLine {
    private static final int SHORTEST_NAME = 12;

    private ProgressLine() {}

    static String counter(int position, int total) {
        return "[" + Math.min(position, total) + "/" + total + "] ";
    }

    static String whole(Standing standing) {
        return line(standing, standing.status(), parts(standing, Text::time));
    }

    /** The run's name gives way first, and the faults last. */
    static String within(int columns, Standing standing) {
        List<String> parts = parts(standing, ProgressLine::clock);
        if (standing.run() == null) {
            return cut(line(standing, standing.status(), parts), columns);
        }
        while (parts.size() > 1 && width(line(standing, "", parts)) > columns) {
            parts.remove(Math.min(2, parts.size() - 2));
        }
        int room = columns - width(line(standing, "", parts)) - ": ".length();
        String name = Text.printable(standing.status());
        if (width(name) > room) {
            name = room < SHORTEST_NAME ? "" : cut(name, room - 2) + "..";
        }
        return cut(line(standing, name, parts), columns);
    }

    private static String line(Standing standing, String name, List<String> parts) {
        return counter(standing.done() + 1, standing.total())
                + Text.printable(name)
                + (name.isEmpty() || parts.isEmpty() ? "" : ": ")
                + String.join(", ", parts);
    }

    private static List<String> parts(Standing standing, Function<Duration, String> time) {
        List<String> parts = new ArrayList<>();
        if (standing.secondsLeft() > 0) {
            parts.add(time.apply(Duration.ofSeconds(standing.secondsLeft())) + " left");
        }
        Snapshot run = standing.run();
        if (run != null) {
            parts.add(0, run.phase());
            parts.add(Text.count(run.clients(), "client"));
            parts.add(Text.count(Math.round(run.recent().deliveriesPerSecond())) + "/s");
            if (run.p99Ms() != null) {
                parts.add("p99 " + Text.amount(run.p99Ms(), Unit.MILLISECONDS));
            }
            List<String> troubles = troubles(run);
            parts.add(troubles.isEmpty() ? "no faults yet" : String.join(", ", troubles));
        }
        return parts;
    }

    /** Such as "3 missing". */
    static List<String> troubles(Snapshot run) {
        Map<String, Long> counts = new LinkedHashMap<>();
        Stream.of(Fault.values())
                .forEach(fault -> counts.put(Snapshot.label(fault), run.faults().getOrDefault(fault, 0L)));
        counts.put("not connected", run.failedConnects());
        counts.put("not published", run.failedPublishes());
        counts.put("disconnected", run.brokenConnections());
        return counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> Text.count(count.getValue()) + " " + count.getKey())
                .toList();
    }

    private static String clock(Duration time) {
        return time.toHours() > 0
                ? String.format(Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart())
                : String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart());
    }

    /** The most columns that it can take: from the first East Asian script on, a character may take two. */
    static int width(String text) {
        return text.codePoints().map(point -> point < 0x1100 ? 1 : 2).sum();
    }

    private static String cut(String text, int columns) {
        String kept = text;
        while (width(kept) > columns) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return kept;
    }
}
