package dev.pushbench.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.monitor.MadeTrace;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.report.html.Svg;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Machine;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.Study;
import dev.pushbench.lab.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportsTest {
    private static final String HOSTILE = "=cmd|\"x\" <script>alert(1)</script> [a](b) ../../é\u0000\n# {{title}}";

    @TempDir
    Path folder;

    @Test
    void eachGroupOfEachRunIsExported(@TempDir Path out) throws IOException {
        ReportFiles.write(MadeResult.mix(0, 2), out);

        assertThat(Files.readAllLines(out.resolve("export/groups.csv")))
                .hasSize(1 + 3 * 2)
                .last()
                .isEqualTo("broadcast,,pushbench,cursor,ws,10,3,support,ws,5,0,pass,500,500,0,0,0,0,0,2,2,2,2,,");
    }

    @Test
    void theLargestStudyStaysSmallAndShowsEveryKindOfRun() throws Exception {
        String page = markup(ReportFiles.write(study(), folder));

        assertThat(page.length()).isLessThan(600_000);
        assertThat(page)
                .contains(
                        "Under load, 300 clients",
                        "Under stress, 500 clients",
                        ">0.1 s<",
                        ">10 ms<",
                        ">1 s<",
                        ">load<",
                        "by percentile",
                        ">lost<",
                        "<tr class=\"invalid\">",
                        "the server ended",
                        "Sizing for 20,000 clients",
                        "796 ms",
                        "our polls miss nothing",
                        "abc1234",
                        "Test CPU");
        assertThat(page).doesNotContain("NaN", "Infinity", "null", "<script", "src=", "href=\"http");
        assertThat(Files.readAllLines(folder.resolve("export/runs.csv"))).hasSize(331);
        assertThat(files("export/histograms")).hasSize(33);
        assertFiguresAreWellFormedAndLinked();
    }

    @Test
    void aSweepOverSizeIsChartedAgainstSize() {
        MadeResult result = new MadeResult();
        Stream.of("5000B", "30B", "1KB")
                .forEach(size -> result.with(MadeRun.of("ws", 100).in("broadcast", "size=" + size)));
        Analysis analysis = result.analyse();

        Sweep sweep = Sweep.of(analysis, new Names(analysis.contenders())).get(0);

        assertThat(sweep.axis())
                .isEqualTo(new Chart.Axis(
                        "size",
                        true,
                        List.of(
                                new Chart.Tick(30, "30B"),
                                new Chart.Tick(1024, "1KB"),
                                new Chart.Tick(5000, "5000B"))));
    }

    @Test
    void variantsThatAreNoScaleAreGroupsOfBarsAndABoundSaysSo() {
        Analysis analysis = new MadeResult()
                .with(MadeRun.of("ws", 100).in("chat", "tls=false").repeats(2, 2))
                .with(MadeRun.of("ws", 100).in("chat", "tls=true").doubted().repeats(700, 700))
                .analyse();

        assertThat(Outline.of(analysis).charts())
                .filteredOn(chart -> chart.title().equals("Latency, p99 (ms)"))
                .singleElement()
                .satisfies(chart ->
                        assertThat(Svg.of(chart)).containsSubsequence("tls: false", ">2<", "tls: true", "at most 700"));
    }

    @Test
    void aBarFarAboveTheRestIsBrokenOffSoThatTheyKeepTheirProportions() throws IOException {
        MadeResult two = new MadeResult()
                .with(MadeRun.of("ws", 100).latency(1))
                .with(MadeRun.of("poll", 100).latency(500));
        assertThat(markup(ReportFiles.write(two.build(), folder)))
                .contains("width:0.2%")
                .doesNotContain("class=\"gap\"");

        Result three = two.with(MadeRun.of("sse", 100).latency(2)).build();
        assertThat(markup(ReportFiles.write(three, folder)))
                .containsSubsequence("width:42.5%", "width:85.0%", "<b>500</b>", "width:100.0%", "class=\"gap\"");
    }

    @Test
    void aRecordingChartsOnlyWhatChangedAndListsTheRest() throws IOException {
        Machine machine = new MadeResult().build().machine();

        String page = markup(ReportFiles.write("server", Instant.EPOCH, machine, MadeTrace.rising(3), folder));

        assertThat(page)
                .contains("<figcaption>CPU (cores)", "<td>Threads</td><td class=\"number\">20")
                .doesNotContain("<figcaption>Threads");
        assertThat(MonitorOutline.of("server", Instant.EPOCH, machine, MadeTrace.rising(1))
                        .charts())
                .isEmpty();
    }

    @Test
    void opensResultsWithLittleOrNothingInThem() throws Exception {
        List<MadeResult> results = List.of(
                new MadeResult(),
                new MadeResult().with(MadeRun.of("ws", 1)),
                new MadeResult().audience(5).with(MadeRun.of("ws", 1).broken("no server")),
                new MadeResult().with(MadeRun.of("ws", 1).verdict(Verdict.INVALID)),
                new MadeResult().with(MadeRun.of("ws", 0).latency(new Histogram(3))),
                new MadeResult()
                        .with(MadeRun.of("ws", 1).latency(new Histogram(3)).losing(10)),
                new MadeResult().audience(5).capacity("chat", "ws", 1, 0, Capacity.Limit.OTHER));
        for (MadeResult result : results) {
            String page = markup(ReportFiles.write(result.build().stoppedBy("interrupted"), folder));

            assertThat(page).contains("The plan is unfinished").doesNotContain("NaN", "Infinity", "null");
        }
    }

    @Test
    void aRunThatIsOnlyInvalidIsShownOverTimeAndMarked() throws IOException {
        Result result = new MadeResult()
                .with(MadeRun.of("ws", 400).in("connections", "").verdict(Verdict.INVALID))
                .build();

        assertThat(Files.readString(ReportFiles.write(result, folder)))
                .contains("Server CPU (cores) over time", "ws (INVALID)")
                .doesNotContain("id=\"figures\"", "id=\"ranking\"");
    }

    @Test
    void namesStayText() throws Exception {
        Result result = new MadeResult()
                .named(HOSTILE)
                .following(new Study(HOSTILE, List.of(List.of(HOSTILE), List.of(HOSTILE)), List.of(HOSTILE)))
                .with(MadeRun.of("<b>", 10).in("chat", HOSTILE).repeats(1, 2))
                .with(MadeRun.of("<B>", 10).in("chat", HOSTILE))
                .with(MadeRun.of("sse", 10).in("chat", HOSTILE).broken(HOSTILE))
                .build();

        String page = markup(ReportFiles.write(result, folder));

        assertThat(page).contains("&lt;script&gt;", "{{title}}").doesNotContain("<script", "<B>", "\u0000");
        assertThat(Files.readString(folder.resolve("export/report.md")))
                .contains("# \\=cmd\\|\"x\" \\<script\\>alert(1)\\</script\\> \\[a\\](b) ../../é  \\# {{title}}\n");
        for (String table : List.of("runs", "summary", "timeline")) {
            assertThat(Files.readAllLines(folder.resolve("export/" + table + ".csv"))
                            .get(1))
                    .startsWith("chat,\"'=cmd|\"\"x\"\" <script>");
        }
        assertThat(files("export/histograms"))
                .hasSize(2)
                .allMatch(file -> file.getFileName().toString().matches("[a-z0-9_-]+\\.hlog"));
        assertFiguresAreWellFormedAndLinked();
    }

    @Test
    void exportsMeansDeviationsAndHistogramsThatOtherToolsRead() throws Exception {
        ReportFiles.write(
                new MadeResult()
                        .with(MadeRun.of("ws", 10).cpu(0.2, 1).latency(1))
                        .with(MadeRun.of("ws", 10).repeat(2).cpu(0.4, 1).latency(2))
                        .build(),
                folder);

        assertThat(Files.readAllLines(folder.resolve("export/summary.csv")))
                .contains("broadcast,,pushbench,cursor,ws,10,p99_ms,2,2,1.5,0.707106781,0,7.85310237,false");
        assertThat(Files.readAllLines(folder.resolve("export/timeline.csv")))
                .anyMatch(
                        row -> row.startsWith(
                                "broadcast,,pushbench,cursor,ws,10,0.25,2,1.5,0.707106781,1.5,0.707106781,0.3,0.141421356,200,0,"));
        try (HistogramLogReader log =
                new HistogramLogReader(files("export/histograms").get(0).toFile())) {
            assertThat(((Histogram) log.nextIntervalHistogram()).getCountAtValue(1000))
                    .isEqualTo(1000);
            assertThat(((Histogram) log.nextIntervalHistogram()).getCountAtValue(2000))
                    .isEqualTo(1000);
            assertThat(log.nextIntervalHistogram()).isNull();
        }
    }

    /** The page without its own script, which is the last. */
    static String markup(Path file) throws IOException {
        String page = Files.readString(file);
        return page.substring(0, page.lastIndexOf("<script>"));
    }

    private void assertFiguresAreWellFormedAndLinked() throws Exception {
        String markdown = Files.readString(folder.resolve("export/report.md"));
        assertThat(files("export/figures")).isNotEmpty();
        for (Path figure : files("export/figures")) {
            var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(figure.toFile());
            assertThat(svg.getElementsByTagName("path").getLength()).isPositive();
            assertThat(svg.getElementsByTagName("script").getLength()).isZero();
            assertThat(markdown).contains("](figures/" + figure.getFileName() + ")");
        }
    }

    private List<Path> files(String subfolder) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
            return files.toList();
        }
    }

    /** Eleven sizes, three transports and ten repeats, with a collapse, a crash and invalid runs. */
    static Result study() {
        Random random = new Random(1);
        MadeResult result = new MadeResult()
                .named("broadcast")
                .audience(20_000)
                .following(new Study(
                        "A thesis",
                        List.of(List.of("Published", "WebSocket"), List.of("Ping at 500 clients", "796 ms")),
                        List.of("our polls miss nothing")));
        List<String> transports = List.of("ws", "sse", "long-poll");
        for (int index = 0; index < 330; index++) {
            int kind = index % 3;
            int clients = Math.max(1, index / 3 % 11 * 50);
            int repeat = index / 33 + 1;
            boolean collapsed = kind == 1 && clients > 300;
            double typical = (collapsed ? 900 : 0.3 + clients / 200.0 * (1 + kind * kind * 4))
                    * (0.8 + 0.4 * random.nextDouble());
            Histogram micros = new Histogram(3);
            IntStream.range(0, 2000)
                    .forEach(message ->
                            micros.recordValue((long) (typical * 1000 * Math.exp(random.nextGaussian() / 2))));
            MadeRun run = MadeRun.of(transports.get(kind), clients)
                    .repeat(repeat)
                    .latency(micros)
                    .cpu(Math.min(1, 0.05 + clients / 900.0 * (1 + kind) * (0.9 + 0.2 * random.nextDouble())), 1)
                    .memory(200_000_000 + 90_000L * clients * (1 + kind), 30_000_000 + 9000L * clients);
            if (collapsed) {
                run.late().losing(clients == 500 ? 100 : 0);
            }
            if (collapsed && clients == 500 && repeat == 3) {
                run.broken("the server ended");
            }
            result.with(kind == 2 && clients == 500 && repeat < 3 ? run.verdict(Verdict.INVALID) : run);
        }
        return result.build();
    }
}
