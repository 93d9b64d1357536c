package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Headroom;
import dev.pushbench.lab.analysis.Ranking;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.report.Block.Bullets;
import dev.pushbench.lab.report.Block.Figures;
import dev.pushbench.lab.report.Block.Fold;
import dev.pushbench.lab.report.Block.Heading;
import dev.pushbench.lab.report.Block.Headline;
import dev.pushbench.lab.report.Block.Notice;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The top of a report: what to use, then all that casts doubt on it, then the figures behind it. */
final class FirstScreen {
    private static final int OPEN_WORKLOADS = 3;

    private final Analysis analysis;
    private final Names names;
    private final Answer answer;
    private final List<Recommendation> advice;

    FirstScreen(Analysis analysis, Names names) {
        this.analysis = analysis;
        this.names = names;
        answer = new Answer(analysis);
        advice = Recommendation.of(analysis, names);
    }

    List<Block> blocks() {
        List<Block> blocks = new ArrayList<>(headlines());
        blocks.add(new Notice(answer.audit(), !answer.auditClean()));
        ConditionsReport.audit(analysis.cells()).ifPresent(blocks::add);
        Stream.concat(failures().stream(), answer.caveats().stream())
                .forEach(text -> blocks.add(new Notice(text, true)));
        List<Workload> workloads = analysis.workloads();
        List<Block> more = new ArrayList<>();
        for (int index = 0; index < workloads.size(); index++) {
            (index < OPEN_WORKLOADS ? blocks : more).addAll(about(workloads.get(index), index < OPEN_WORKLOADS));
        }
        if (!more.isEmpty()) {
            blocks.add(new Fold(Text.count(workloads.size() - OPEN_WORKLOADS, "more workload"), false, more));
        }
        blocks.addAll(ContrastReport.blocks(analysis, names));
        blocks.addAll(TargetTables.terms(analysis.result()));
        return blocks;
    }

    private List<Headline> headlines() {
        if (leadsWithFinding()) {
            return List.of(new Headline(
                    answer.about(analysis.workloads().get(0)).get(0),
                    Names.of(analysis.workloads().get(0))));
        }
        // Only the first workload's bars fit on the screen, so where there are several each brings its own figures.
        return advice.stream()
                .map(one -> new Headline(one.headline(), advice.size() > 1 ? String.join(" ", one.figures()) : ""))
                .toList();
    }

    private boolean leadsWithFinding() {
        return advice.isEmpty() && analysis.workloads().size() == 1;
    }

    /** A search overloads the server on purpose. */
    private Optional<String> failures() {
        long failed = analysis.cells().stream()
                .mapToLong(cell -> cell.count(Verdict.FAIL))
                .sum();
        return failed == 0 || !analysis.result().capacities().isEmpty()
                ? Optional.empty()
                : Optional.of("Failed: " + Text.count(failed) + " of "
                        + Text.count(analysis.result().runs().size(), "run") + ". The delivery audit below says why.");
    }

    private List<Block> about(Workload workload, boolean withFigures) {
        List<Headroom> headrooms = analysis.headrooms(workload);
        Optional<Ranking> largest = analysis.rankings(workload).stream().max(Comparator.comparingInt(Ranking::clients));
        Charts charts = new Charts(analysis, names);
        List<Chart> bars = !withFigures
                ? List.of()
                : headrooms.isEmpty() ? largest.map(charts::deciding).orElse(List.of()) : charts.capacities(headrooms);
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Heading(bars.isEmpty() ? Names.of(workload) : bars.get(0).subtitle()));
        if (!bars.isEmpty()) {
            blocks.add(new Figures(bars));
        }
        List<String> sentences = new ArrayList<>();
        for (Recommendation one : advice) {
            if (one.workload().equals(workload)) {
                sentences.addAll(advice.size() > 1 ? List.of() : one.figures());
                sentences.addAll(one.reasons());
            }
        }
        answer.about(workload).stream().skip(leadsWithFinding() ? 1 : 0).forEach(sentences::add);
        if (!sentences.isEmpty()) {
            blocks.add(new Bullets(sentences));
        }
        return blocks.size() > 1 ? blocks : List.of();
    }
}
