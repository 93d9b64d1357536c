package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Headroom;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Ranking;
import dev.pushbench.lab.analysis.Sizing;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer in plain words. It claims no more than the repeats support. */
public final class Answer {
    private static final int CONSOLE_WORKLOADS = 3;

    private final Analysis analysis;
    private final Names names;

    Answer(Analysis analysis) {
        this.analysis = analysis;
        this.names = new Names(analysis.contenders());
    }

    /** A few lines for the console. */
    public static List<String> lines(Result result) {
        Analysis analysis = new Analysis(result);
        Answer answer = new Answer(analysis);
        List<String> lines = new ArrayList<>();
        List<Workload> workloads = analysis.workloads();
        for (Workload workload : workloads.subList(0, Math.min(workloads.size(), CONSOLE_WORKLOADS))) {
            lines.add(Names.of(workload));
            answer.about(workload).forEach(sentence -> lines.add("  " + sentence));
        }
        if (workloads.size() > CONSOLE_WORKLOADS) {
            lines.add("The report has " + Text.count(workloads.size() - CONSOLE_WORKLOADS, "more workload") + ".");
        }
        lines.addAll(ContrastReport.lines(analysis, answer.names));
        lines.add(answer.audit());
        ConditionsReport.audit(analysis.cells()).ifPresent(audit -> lines.add(audit.text()));
        lines.addAll(answer.caveats());
        for (Recommendation advice : Recommendation.of(analysis, answer.names)) {
            lines.addAll(List.of("", advice.headline()));
            Stream.concat(advice.figures().stream(), advice.reasons().stream())
                    .forEach(sentence -> lines.add("  " + sentence));
        }
        return lines.stream().map(Text::printable).toList();
    }

    List<String> about(Workload workload) {
        List<String> sentences = new ArrayList<>();
        List<Headroom> headrooms = analysis.headrooms(workload);
        List<Cell> cells = analysis.cells(workload);
        if (headrooms.isEmpty()
                && cells.stream().allMatch(cell -> cell.broken() == cell.runs().size())) {
            sentences.add("Nothing was measured: " + cells.get(0).runs().get(0).error() + ".");
        } else if (headrooms.isEmpty()) {
            for (Ranking ranking : analysis.rankings(workload)) {
                sentences.add(heading(ranking) + ": " + finding(ranking) + cheapest(ranking));
                shortfalls(ranking).ifPresent(sentences::add);
            }
        } else {
            sentences.addAll(capacities(headrooms));
        }
        if (sentences.isEmpty()) {
            sentences.add("No valid run has figures to rank.");
        }
        sentences.addAll(VitalsReport.level(cells, names));
        List<Sizing> sizings = analysis.sizings(workload);
        sizings.forEach(sizing -> sentences.add(sizing(sizing)));
        if (sizings.stream().anyMatch(sizing -> sizing.ceiling() && !sizing.measured() && sizing.failure() == null)) {
            sentences.add(
                    "\"At most\" can be far too high: the runs did not find the server's limit. A capacity search that does gives a firm figure.");
        }
        if (sizings.isEmpty() && analysis.result().plan().audience() != null) {
            sentences.add("No size passed that the audience could be sized from.");
        }
        return sentences;
    }

    static String heading(Ranking ranking) {
        return (ranking.regime() == Ranking.Regime.LOAD ? "Under load, " : "Under stress, ")
                + Text.count(ranking.clients(), "client");
    }

    private String finding(Ranking ranking) {
        List<Cell> ranked = ranking.ranked();
        String label = ranking.metric().label();
        return switch (ranking.finding()) {
            case NOBODY -> "no contender delivered as required.";
            case ALONE ->
                names.of(ranked) + (ranking.faulty().isEmpty() ? " had " : " alone delivered as required, with ")
                        + label + " " + figure(ranking, ranked.get(0)) + ".";
            case WINNER ->
                names.of(ranking.leaders()) + " wins, with " + label + " " + figure(ranking, ranked.get(0))
                        + " against " + figure(ranking, ranked.get(1)) + " for "
                        + names.of(ranked.get(1).contender()) + ".";
            case TIE ->
                "no winner on " + label
                        + (Double.isInfinite(ranking.figure(ranked.get(0)).value())
                                ? ", which falls among the lost messages of each."
                                : "; the intervals of " + figures(ranking, ranking.leaders()) + " overlap.");
            case UNREPEATED ->
                (analysis.result().plan().repeats() < 2
                                ? "no winner without repeats"
                                : "no winner, with too few usable repeats of " + names.of(ranking.unrepeated()))
                        + "; by " + label + ", " + figures(ranking, ranked) + ".";
            case INCOMPLETE -> incomplete(ranking);
        };
    }

    private String incomplete(Ranking ranking) {
        List<Cell> known = Stream.concat(ranking.ranked().stream(), ranking.unjudged().stream())
                .filter(cell -> cell.estimate(ranking.metric()) != null)
                .toList();
        String label = ranking.metric().label();
        if (known.size() == 1
                && ranking.ranked().isEmpty()
                && ranking.unjudged().size() == 1) {
            return names.of(known) + " had " + label + " " + figure(ranking, known.get(0)) + ".";
        }
        return "no winner, since " + names.of(ranking.unjudged()) + " could not be judged"
                + (known.isEmpty() ? "" : "; by " + label + ", " + figures(ranking, known)) + ".";
    }

    /** The fastest need not be the cheapest. */
    private String cheapest(Ranking ranking) {
        if (ranking.ranked().size() + ranking.unjudged().size() < 2
                || ranking.metric().equals(Metric.CPU)) {
            return "";
        }
        Ranking cost = analysis.rerank(ranking, Metric.CPU);
        return cost.finding() == Ranking.Finding.WINNER
                ? " Cheapest in CPU: " + figures(cost, cost.leaders()) + "."
                : "";
    }

    private Optional<String> shortfalls(Ranking ranking) {
        List<String> notes = new ArrayList<>();
        List<Cell> delivered = Stream.concat(ranking.ranked().stream(), ranking.unjudged().stream())
                .toList();
        List<Cell> late = delivered.stream().filter(Cell::failed).toList();
        if (!late.isEmpty()) {
            List<String> groups = late.stream()
                    .flatMap(cell -> cell.valid().stream())
                    .flatMap(run -> run.weakestGroup().stream())
                    .distinct()
                    .toList();
            notes.add(names.of(late) + " missed the objective" + (groups.isEmpty() ? "" : " for " + Text.and(groups)));
        }
        for (Cell cell :
                Stream.concat(delivered.stream(), ranking.faulty().stream()).toList()) {
            String faults = Text.faults(cell.delivery());
            String broke = cell.broken() == 0 ? "" : " broke in " + Text.count(cell.broken(), "run");
            if (!faults.isEmpty()) {
                notes.add(names.of(cell.contender()) + broke + (broke.isEmpty() ? "" : " and") + " had " + faults);
            } else if (!broke.isEmpty()) {
                notes.add(names.of(cell.contender()) + broke);
            } else {
                cell.firstFaulty(analysis.result().plan().objective())
                        .ifPresent(run -> notes.add(
                                names.of(cell.contender()) + " failed (" + String.join("; ", run.reasons()) + ")"));
            }
        }
        return notes.isEmpty() ? Optional.empty() : Optional.of("At that size, " + String.join("; ", notes) + ".");
    }

    private String figures(Ranking ranking, List<Cell> cells) {
        return Text.and(cells.stream()
                .map(cell -> names.of(cell.contender()) + " (" + figure(ranking, cell) + ")")
                .toList());
    }

    private static String figure(Ranking ranking, Cell cell) {
        return Text.amount(ranking.figure(cell), ranking.metric().unit());
    }

    private List<String> capacities(List<Headroom> headrooms) {
        List<String> sentences = new ArrayList<>();
        Headroom first = headrooms.get(0);
        if (headrooms.size() > 1) {
            sentences.add(
                    analysis.hasAllHeadrooms(first.workload())
                                    && headrooms.stream().skip(1).allMatch(first::clearlyAbove)
                            ? "On capacity, " + names.of(first.contender()) + " wins."
                            : "On capacity, the searches set no contender clearly above the rest.");
        }
        for (Headroom headroom : headrooms) {
            Double perCore = headroom.perCore();
            Integer cores = headroom.cores();
            String held = headroom.clients().value() == 0
                    ? headroom.atLeast() ? " could not be measured" : " met the objective at no size"
                    : " holds " + held(headroom, headroom.clients().value()) + " clients"
                            + (cores == null ? "" : " on " + Text.count(cores, "core"))
                            + (perCore == null || cores == null || cores == 1
                                    ? ""
                                    : " (" + held(headroom, perCore) + " per core)");
            sentences.add(names.of(headroom.contender()) + held + "; " + limits(headroom) + ".");
        }
        return sentences;
    }

    static String held(Headroom headroom, double clients) {
        return (headroom.atLeast() ? "at least " : "") + Text.count((long) clients);
    }

    static String limits(Headroom headroom) {
        return headroom.searches().stream()
                        .map(search -> limit(search.limit()))
                        .distinct()
                        .collect(Collectors.joining(", or "))
                + GroupReport.firstToGiveOut(
                        headroom.searches().stream().flatMap(search -> Stream.ofNullable(search.group())));
    }

    private static String limit(Capacity.Limit limit) {
        return switch (limit) {
            case SERVER_CPU -> "the server's CPU gave out";
            case SERVER_MEMORY -> "the server's memory gave out";
            case FILE_LIMIT -> "open files or ports ran out";
            case GENERATOR -> "the load generator gave out first";
            case SEARCH_RANGE -> "the search went no higher";
            case OTHER -> "the objective was missed with no resource seen to run out";
        };
    }

    private String sizing(Sizing sizing) {
        List<String> needs = Stream.of(cores(sizing), memory(sizing), network(sizing))
                .filter(need -> !need.equals(Text.ABSENT))
                .toList();
        return Text.count(sizing.audience()) + " clients on "
                + names.of(sizing.basis().contender())
                + (needs.isEmpty()
                        ? " cannot be sized: the server's cost was not measured"
                        : " need " + Text.and(needs))
                + " (" + basis(sizing) + failure(sizing) + ").";
    }

    private static String failure(Sizing sizing) {
        Sizing.Failure failure = sizing.failure();
        return failure == null
                ? ""
                : "; at " + Text.count(failure.clients()) + " " + limit(failure.limit())
                        + GroupReport.firstToGiveOut(Stream.ofNullable(failure.group()));
    }

    static String cores(Sizing sizing) {
        return sizing.cores() == null
                ? Text.ABSENT
                : Text.amount(sizing.cores(), Unit.CORES) + (sizing.ceiling() ? " at most" : "");
    }

    static String memory(Sizing sizing) {
        return sizing.megabytes() == null ? Text.ABSENT : Text.number(Math.ceil(sizing.megabytes() / 10) / 100) + " GB";
    }

    static String network(Sizing sizing) {
        return sizing.megabits() == null ? Text.ABSENT : Text.amount(sizing.megabits(), Unit.MEGABITS_PER_SECOND);
    }

    static String basis(Sizing sizing) {
        return (sizing.measured() ? "measured at " : "extrapolated from ")
                + Text.count(sizing.basis().clients());
    }

    String audit() {
        if (auditClean()) {
            long expected = total(analysis.cells()).expected();
            return expected == 0
                    ? "No valid run had deliveries to audit."
                    : "All " + Text.count(expected) + " expected "
                            + StreamReport.audited(analysis.result().runs()) + " arrived"
                            + (FeedReport.sawOrder(analysis.result().runs())
                                            && StreamReport.sawOrder(
                                                    analysis.result().runs())
                                    ? ", once and in order."
                                    : ".");
        }
        List<String> parts = new ArrayList<>();
        for (List<Cell> cells : Analysis.group(analysis.cells(), Cell::contender)) {
            Delivery own = total(cells);
            cells.stream()
                    .filter(cell -> !Text.faults(cell.delivery()).isEmpty())
                    .mapToInt(Cell::clients)
                    .min()
                    .ifPresent(smallest -> parts.add(names.of(cells.get(0).contender()) + " had " + Text.faults(own)
                            + " of " + Text.count(own.expected()) + ", first at " + Text.count(smallest, "client")));
        }
        return "Not every message arrived once and in order: " + String.join("; ", parts) + ".";
    }

    boolean auditClean() {
        return Text.faults(total(analysis.cells())).isEmpty();
    }

    /** What limits the whole answer. */
    List<String> caveats() {
        Result result = analysis.result();
        List<String> caveats = new ArrayList<>();

        ConditionsReport.caveat(analysis.cells()).ifPresent(caveats::add);
        caveats.addAll(FeedReport.caveats(result.runs()));
        caveats.addAll(StreamReport.caveats(result.runs()));
        caveats.addAll(VitalsReport.caveats(analysis.cells(), names));
        if (!result.complete()) {
            caveats.add("The plan is unfinished, after "
                    + Text.count(result.runs().size(), "run") + (result.error() == null ? "." : ": " + result.error()));
        }
        List<RunResult> invalid = result.runs().stream()
                .filter(run -> run.verdict() == Verdict.INVALID)
                .toList();
        if (!invalid.isEmpty()) {
            String faults = Text.faults(Delivery.sumOf(invalid));
            caveats.add("Invalid, and counted neither for nor against a server: " + invalid.size() + " of "
                    + Text.count(result.runs().size(), "run") + (faults.isEmpty() ? "." : ", with " + faults + "."));
        }
        WorkerReport.caveat(result.runs()).ifPresent(caveats::add);
        long doubted = result.runs().stream()
                .filter(run -> run.verdict() != Verdict.INVALID && run.has(Doubt.GENERATOR))
                .count();
        if (doubted > 0) {
            caveats.add("In " + share(doubted, result)
                    + " the generator's own delay was a large part of the latency. Such a latency is left out where other"
                    + " repeats have one, and otherwise reads \"at most\" and is not ranked.");
        }
        long broken = analysis.cells().stream().mapToLong(Cell::broken).sum();
        if (broken > 0) {
            caveats.add(Text.count(broken, "run") + " broke and left no figures.");
        }
        long unaccepted = result.runs().stream()
                .filter(run -> run.streams() == null)
                .map(RunResult::publishes)
                .filter(Objects::nonNull)
                .mapToLong(publishes -> publishes.scheduled() - publishes.accepted())
                .sum();
        if (unaccepted > 0) {
            caveats.add("Not published, and so not expected to arrive: " + Text.count(unaccepted, "scheduled message")
                    + ".");
        }
        List<Cell> uncosted = analysis.cells().stream()
                .filter(cell -> cell.estimate(Metric.THROUGHPUT) != null
                        && cell.estimate(Metric.CPU) == null
                        && cell.clients() > 0)
                .toList();
        if (!uncosted.isEmpty()) {
            caveats.add(
                    "No CPU could be read from "
                            + Text.and(uncosted.stream()
                                    .map(cell -> cell.contender().target())
                                    .distinct()
                                    .toList())
                            + ". That takes a process on this machine or a Prometheus endpoint; for a target, pushbench check says what is missing.");
        }
        long cold = result.runs().stream().filter(Answer::wasStillCompiling).count();
        if (cold > 0) {
            caveats.add(
                    "In " + share(cold, result)
                            + " the server's JIT compiler took over a quarter of its CPU, so that reads high. Raise warm-up or duration.");
        }
        if (result.plan().repeats() < 2 && result.runs().stream().anyMatch(run -> run.error() == null)) {
            // A user's own simulation has no such setting.
            boolean hasRepeats = !result.runs().get(0).scenario().equals(RunResult.SIMULATION);
            caveats.add("One repeat gives no interval, so a difference may be chance."
                    + (hasRepeats ? " Set repeats to 3 or more." : ""));
        }
        return caveats;
    }

    private static String share(long runs, Result result) {
        return result.runs().size() == 1
                ? "this run"
                : runs + " of " + Text.count(result.runs().size(), "run");
    }

    private static boolean wasStillCompiling(RunResult run) {
        Double jitMs = run.server() == null ? null : run.server().jitMs();
        double cpuMs = 1000 * run.phase("load").map(PhaseSpan::serverCpuSeconds).orElse(0.0);
        return jitMs != null && jitMs > cpuMs / 4 && cpuMs > 0;
    }

    private static Delivery total(List<Cell> cells) {
        return cells.stream().map(Cell::delivery).reduce(Delivery.NONE, Delivery::plus);
    }
}
