package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Numbers and lists as people read them, and names made safe for a terminal. */
public final class Text {
    static final String ABSENT = "–";

    @API(status = INTERNAL)
    public static final String AT_MOST = "at most ";

    /** Controls, line breaks, bidirectional overrides, and what XML cannot hold. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}]");

    private Text() {}

    /** One line that cannot move a cursor, recolour a terminal or break an XML file. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }

    /** Three significant digits, and whole numbers in full. */
    @API(status = INTERNAL)
    public static String number(double value) {
        if (Double.isInfinite(value)) {
            return "lost";
        }
        return Math.abs(value) >= 999.5
                ? count(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** Such as "1.2–3.4"; empty without an interval, or if its ends read the same. */
    @API(status = INTERNAL)
    public static String range(Estimate.@Nullable Interval interval) {
        return interval == null || number(interval.low()).equals(number(interval.high()))
                ? ""
                : number(interval.low()) + "–" + number(interval.high());
    }

    /** With its trailing zeros, so that the figures of a column line up. */
    @API(status = INTERNAL)
    public static String fixed(double value) {
        return Double.isInfinite(value)
                ? "lost"
                : String.format(Locale.ROOT, value >= 99.95 ? "%,.0f" : value >= 9.995 ? "%.1f" : "%.2f", value);
    }

    @API(status = INTERNAL)
    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    @API(status = INTERNAL)
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String amount(double value, Unit unit) {
        String number = number(value);
        if (Double.isInfinite(value) || unit == Unit.COUNT) {
            return number;
        }
        if (unit == Unit.PERCENT || unit == Unit.PER_SECOND) {
            return number + unit.symbol();
        }
        return unit == Unit.CORES && number.equals("1") ? "1 core" : number + " " + unit.symbol();
    }

    static String amount(Estimate estimate, Unit unit) {
        return (estimate.atMost() ? AT_MOST : "") + amount(estimate.value(), unit);
    }

    /** Such as "3 min 20 s". */
    @API(status = INTERNAL)
    public static String time(Duration time) {
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        return time.toMinutes() > 0
                ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
                : time.toSeconds() + " s";
    }

    static String titled(String label, Unit unit) {
        return unit == Unit.COUNT
                ? label
                : label + (unit == Unit.PER_SECOND ? " a second" : " (" + unit.symbol() + ")");
    }

    /** The title of a column or a chart. A percentile keeps its small p. */
    static String heading(String label, Unit unit) {
        return titled(label.matches("p\\d.*") ? label : capital(label), unit);
    }

    static String capital(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** Such as "a, b and c". */
    static String and(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** A part of a file name that is safe on every system. */
    @API(status = INTERNAL)
    public static String slug(String text) {
        String slug = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return slug.substring(0, Math.min(slug.length(), 80)).replaceAll("^-|-$", "");
    }

    /** Why a run did not pass, with what ended it or its server. */
    @API(status = INTERNAL)
    public static String reasons(RunResult run) {
        return Stream.concat(
                        run.reasons().stream(),
                        Stream.of(
                                run.error(),
                                run.server() == null ? null : run.server().exit()))
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining("; "));
    }

    /** What an audit found, such as "3 lost and 1 duplicated"; empty if nothing. */
    static String faults(Delivery delivery) {
        return and(Objective.FLAWLESS.faults(delivery));
    }
}
