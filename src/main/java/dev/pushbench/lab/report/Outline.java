package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Headroom;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Ranking;
import dev.pushbench.lab.analysis.Sizing;
import dev.pushbench.lab.analysis.View;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.report.Block.Bullets;
import dev.pushbench.lab.report.Block.Figures;
import dev.pushbench.lab.report.Block.Fold;
import dev.pushbench.lab.report.Block.Paragraph;
import dev.pushbench.lab.report.Document.Section;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Decides what a report holds and in which order, and what stays folded when there is much of it. */
@API(status = INTERNAL)
public final class Outline {
    private static final int OPEN_PARTS = 3;
    private static final int OPEN_ROWS = 12;
    private static final int MOST_CLOSE_UPS = 24;

    private final Analysis analysis;
    private final Names names;
    private final Tables tables;
    private final Charts charts;

    private Outline(Analysis analysis) {
        this.analysis = analysis;
        names = new Names(analysis.contenders());
        tables = new Tables(names);
        charts = new Charts(analysis, names);
    }

    public static Document of(Analysis analysis) {
        Outline outline = new Outline(analysis);
        Result result = analysis.result();
        return new Document(
                result.plan().name(),
                Provenance.summary(result),
                List.of(
                        new Section("Answer", new FirstScreen(analysis, outline.names).blocks()),
                        new Section("Ranking", outline.rankings()),
                        new Section("Groups", GroupReport.blocks(analysis, outline.names)),
                        new Section("Figures", outline.figures()),
                        new Section("Close-ups", outline.closeUps()),
                        new Section(
                                "Distance and bad clients", ConditionsReport.tables(analysis.cells(), outline.names)),
                        new Section("Packet loss", LossReport.blocks(analysis, outline.names)),
                        new Section("Server vitals", VitalsReport.blocks(analysis, outline.names)),
                        new Section("Workers", WorkerReport.blocks(result.runs())),
                        new Section("Delivery audit", outline.audit()),
                        new Section("Published study", Provenance.study(result.plan())),
                        new Section("Setup", Provenance.setup(result))));
    }

    private List<Block> rankings() {
        List<Block> blocks = new ArrayList<>();
        for (Workload workload : analysis.workloads()) {
            List<Block> own = new ArrayList<>();
            List<Headroom> headrooms = analysis.headrooms(workload);
            if (!headrooms.isEmpty()) {
                own.add(tables.capacities(headrooms));
            }
            List<Ranking> rankings = analysis.rankings(workload);
            rankings.forEach(ranking -> own.add(tables.ranking(ranking)));
            if (rankings.size() == 1) {
                own.add(new Paragraph(
                        rankings.get(0).regime() == Ranking.Regime.LOAD
                                ? "No run was under stress."
                                : "There was no size at which every contender kept up."));
            }
            List<Sizing> sizings = analysis.sizings(workload);
            if (!sizings.isEmpty()) {
                own.add(tables.sizing(sizings));
                own.add(new Fold(
                        "How each was sized",
                        false,
                        sizings.stream()
                                .flatMap(sizing -> Stream.<Block>of(
                                        new Paragraph(names.of(sizing.basis().contender())),
                                        new Bullets(sizing.method())))
                                .toList()));
            }
            if (!own.isEmpty()) {
                blocks.add(new Fold(Names.of(workload), blocks.size() < OPEN_PARTS, own));
            }
        }
        return explained(
                blocks,
                "Under load every contender kept up; under stress at least one fell behind or missed the objective."
                        + " Small figures are 95% intervals over the repeats. Places marked = are shared because intervals overlap, and a place"
                        + " in brackets is only an order, since a rival could not be judged or has no interval. A contender that failed for more than being late is out.");
    }

    private List<Block> figures() {
        List<Block> blocks = new ArrayList<>();
        List<Metric> main = Metric.in(View.MAIN_TABLE);
        List<Metric> others =
                Metric.ALL.stream().filter(metric -> !main.contains(metric)).toList();
        for (Sweep sweep : Sweep.of(analysis, names)) {
            if (Metric.ALL.stream().noneMatch(metric -> Analysis.has(sweep.cells(), metric))) {
                continue;
            }
            blocks.add(new Fold(
                    sweep.title(),
                    blocks.size() < OPEN_PARTS,
                    List.of(
                            new Figures(charts.across(sweep)),
                            new Fold(
                                    "Main figures",
                                    sweep.cells().size() <= OPEN_ROWS,
                                    List.of(tables.figures(sweep, main))),
                            new Fold("Other figures", false, List.of(tables.figures(sweep, others))))));
        }
        blocks.addAll(HandshakeReport.blocks(analysis, names));
        blocks.addAll(LoginReport.blocks(analysis.cells(), names));
        blocks.addAll(TargetTables.processes(analysis.cells(), names));
        return explained(
                blocks,
                "Whiskers are 95% intervals over the repeats. Bars start at zero, and lines of latency are on a logarithmic scale. Latency runs from a message's"
                        + " scheduled time to its arrival. A percentile that falls among messages that never came reads \"lost\". Invalid runs are left out. A time that reads \"at most\" holds much of the generator's own delay, and is left out of lines.");
    }

    private List<Block> closeUps() {
        List<List<Cell>> groups = analysis.workloads().stream()
                .flatMap(this::closeUpSizes)
                .filter(cells -> !cells.isEmpty())
                .toList();
        int every = Math.max(1, (groups.size() + MOST_CLOSE_UPS - 1) / MOST_CLOSE_UPS);
        List<Block> blocks = new ArrayList<>();
        for (int index = 0; index < groups.size(); index += every) {
            List<Cell> cells = groups.get(index);
            Workload workload = cells.get(0).workload();
            String title = Names.of(workload) + ", "
                    + (analysis.headrooms(workload).isEmpty()
                            ? Text.count(cells.get(0).clients(), "client")
                            : "at capacity");
            List<Chart> shown = charts.closeUp(title, cells);
            if (!shown.isEmpty()) {
                blocks.add(new Fold(title, blocks.size() < OPEN_PARTS - 1, List.of(new Figures(shown))));
            }
        }
        return explained(
                blocks,
                "Time series and percentile curves of the ranked sizes"
                        + (every > 1 ? ", one in " + every + " of them" : "")
                        + ". A line over time is the mean of the repeats; for latency it is their worst, among the messages that arrived."
                        + " The load phase is shaded, and the other phases are marked as in the longest run.");
    }

    /** The sizes worth a closer look: each contender's capacity, or else those that were ranked, or else the largest. */
    private Stream<List<Cell>> closeUpSizes(Workload workload) {
        List<Cell> cells = analysis.cells(workload);
        List<Headroom> headrooms = analysis.headrooms(workload);
        if (headrooms.isEmpty()) {
            List<Integer> ranked =
                    analysis.rankings(workload).stream().map(Ranking::clients).toList();
            return (ranked.isEmpty() ? List.of(cells.get(cells.size() - 1).clients()) : ranked)
                    .stream()
                            .map(size -> cells.stream()
                                    .filter(cell -> cell.clients() == size)
                                    .toList());
        }
        return Stream.of(cells.stream()
                .filter(cell -> headrooms.stream()
                        .anyMatch(held -> held.contender().equals(cell.contender()) && held.least() == cell.clients()))
                .toList());
    }

    private List<Block> audit() {
        List<Block> blocks = new ArrayList<>();
        Block.Table audit = tables.audit(analysis.cells());
        if (!audit.rows().isEmpty()) {
            blocks.add(new Paragraph(
                    "Every subscriber accounts for every message of the load phase. A lost one was skipped in silence,"
                            + " announced by a gap notice, or still pending when the drain ended."));
            blocks.add(audit);
        }
        blocks.addAll(StreamReport.blocks(analysis.cells(), names));
        blocks.addAll(FaultReport.blocks(analysis.result().runs()));
        blocks.addAll(TargetTables.recoveries(analysis.cells(), names));
        for (Verdict verdict : List.of(Verdict.INVALID, Verdict.FAIL)) {
            List<RunResult> runs = analysis.cells().stream()
                    .flatMap(cell -> cell.runs().stream())
                    .filter(run -> run.verdict() == verdict)
                    .toList();
            if (!runs.isEmpty()) {
                blocks.add(new Fold(
                        Text.count(runs.size(), verdict == Verdict.FAIL ? "failed run" : "invalid run"),
                        runs.size() <= OPEN_ROWS,
                        List.of(tables.unpassedRuns(runs))));
            }
        }
        return blocks;
    }

    private static List<Block> explained(List<Block> blocks, String note) {
        return blocks.isEmpty()
                ? blocks
                : Stream.concat(blocks.stream(), Stream.of(new Paragraph(note))).toList();
    }
}
