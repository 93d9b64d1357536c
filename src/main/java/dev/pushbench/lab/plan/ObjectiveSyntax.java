package dev.pushbench.lab.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Limit;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One or more limits, such as {@code p99=100ms, cpu=0.5cores}. The standard spelling begins with the limit on delivery
 * latency that ranks, so that of a single such limit is what it has always been.
 */
final class ObjectiveSyntax {
    static final String DEFAULT = "p99=1s";
    private static final String STATISTIC = "(?:mean|median|max|p\\d{1,2}(?:\\.\\d{1,4})?)";

    private static final int MOST_LIMITS = 100;
    private static final Pattern FORM = Pattern.compile("([a-z][\\w.-]*)(?:\\h*(<=|>=|[<>=:≤≥])\\h*|\\h+)(.+)");

    /** How the amounts of a figure's unit are written, and how many of that unit one of them is. */
    private record Reading(Unit unit, double factor) {}

    private static final Map<String, Reading> READINGS = Map.of(
            "ms", new Reading(Unit.TIME, 1),
            "µs", new Reading(Unit.TIME, 1000),
            "cores", new Reading(Unit.CORES, 1),
            "MB", new Reading(Unit.MEMORY, 1e-6),
            "B", new Reading(Unit.MEMORY, 1),
            "Mbit/s", new Reading(Unit.BANDWIDTH, 1e-6),
            "/s", new Reading(Unit.RATE, 1),
            "%", new Reading(Unit.SHARE, 100),
            "", new Reading(Unit.NUMBER, 1));

    private static final LimitTraits.Figure LATENCY = new LimitTraits.Figure("", "ms", false, true);

    /** A limit as it was written, in three parts. */
    record Term(String name, String sign, String amount) {
        static Term of(String text) {
            Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
            if (!parts.matches()) {
                throw new LabException(Spelling.quote(text.strip())
                        + " is not an objective such as p99=100ms, mean=1s or p99=100ms,cpu=0.5cores");
            }
            // The amount keeps its case, which tells bytes from bits.
            String stripped = text.strip();
            return new Term(
                    parts.group(1),
                    requireNonNullElse(parts.group(2), "="),
                    stripped.substring(
                            Math.max(0, stripped.length() - parts.group(3).length())));
        }

        /** A comma before a digit is within a number. */
        static List<Term> listed(String text) {
            String[] terms = text.replaceAll("^\\{(.*)}$", "$1").split(",(?!\\d)", -1);
            if (terms.length > MOST_LIMITS) {
                throw new LabException("there are " + terms.length + " limits, and the most is " + MOST_LIMITS);
            }
            return Stream.of(terms).map(Term::of).toList();
        }

        @Override
        public String toString() {
            return name + sign + amount;
        }
    }

    private record Parsed(Limit limit, String spelling) {
        boolean isLatency() {
            return limit.figure().matches(STATISTIC);
        }
    }

    private ObjectiveSyntax() {}

    static String read(String text) {
        return parse(text).stream().map(Parsed::spelling).collect(Collectors.joining(", "));
    }

    /** The one that ranks comes first. */
    static List<Limit> limits(String text) {
        return parse(text).stream().map(Parsed::limit).toList();
    }

    static boolean limitsOnlyLatency(String text) {
        return parse(text).stream().allMatch(Parsed::isLatency);
    }

    static List<LimitTraits.Figure> figures() {
        return Registered.FIGURES;
    }

    /** The names to offer for a wrong one, where a timing stands with one of its statistics. */
    static List<String> names() {
        return Stream.of(
                        Stream.of("p50", "p99", "mean", "max"),
                        Setting.OBJECTIVE.subkeys().stream(),
                        figures().stream().map(figure -> figure.name() + (figure.isTiming() ? ".p99" : "")))
                .flatMap(names -> names)
                .toList();
    }

    static Optional<LimitTraits.Figure> figure(String name) {
        if (name.matches(STATISTIC)) {
            return Optional.of(LATENCY);
        }
        String[] parts = name.split("\\.", 2);
        return figures().stream()
                .filter(figure -> Spelling.fold(figure.name()).equals(Spelling.fold(parts[0])))
                .filter(figure ->
                        parts.length == 2 ? figure.isTiming() && parts[1].matches(STATISTIC) : !figure.isTiming())
                .findFirst();
    }

    private static List<Parsed> parse(String text) {
        List<Parsed> all = new ArrayList<>();
        for (Term term : Term.listed(text)) {
            Parsed next = parse(term);
            if (all.stream().anyMatch(earlier -> earlier.limit.figure().equals(next.limit.figure()))) {
                throw new LabException(next.limit.figure() + " has two limits");
            }
            all.add(next);
        }
        Parsed ranking = all.stream().filter(Parsed::isLatency).findFirst().orElseGet(() -> parse(Term.of(DEFAULT)));
        all.remove(ranking);
        all.add(0, ranking);
        return all;
    }

    private static Parsed parse(Term term) {
        LimitTraits.Figure figure = figure(term.name)
                .orElseThrow(() -> new LabException(Spelling.quote(term.name) + " is not a figure that can be limited; "
                        + Spelling.suggest(
                                figure(term.name + ".p99").isPresent() ? term.name + ".p99" : term.name, names())));
        String statistic = term.name.substring(figure.equals(LATENCY) ? 0 : (term.name + ".").indexOf('.'));
        String name = figure.name() + statistic.replace("median", "p50");
        if (term.sign.matches(figure.higherIsBetter() ? "<=?|≤" : ">=?|≥")) {
            throw new LabException("the limit of " + name + " is the " + (figure.higherIsBetter() ? "least" : "most")
                    + " that it may be, so '" + term.sign + "' does not fit");
        }
        Reading reading = requireNonNull(READINGS.get(figure.unit()), figure.unit());
        String amount = (figure.isTiming()
                ? new Syntax.Quantity(Unit.TIME, "1us", "1h").read(term.amount)
                : reading.unit.print(reading.unit.parse(term.amount)));
        double value = BigDecimal.valueOf(reading.unit.parse(amount))
                .multiply(BigDecimal.valueOf(reading.factor))
                .doubleValue();
        return new Parsed(new Limit(name, value, figure.unit(), figure.higherIsBetter()), name + "=" + amount);
    }

    /** Loaded only for an objective that goes beyond latency. */
    private static final class Registered {
        static final List<LimitTraits.Figure> FIGURES =
                Registrations.load(
                                LimitTraits.class, traits -> traits.getClass().getName())
                        .values()
                        .stream()
                        .flatMap(traits -> traits.figures().stream())
                        .toList();
    }
}
