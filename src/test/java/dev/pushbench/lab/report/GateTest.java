package dev.pushbench.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.analysis.LimitedMetrics;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.plan.LimitTraits;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class GateTest {
    @TempDir
    Path folder;

    private static Objective objective(String text) {
        return Specs.plan("objective=" + text).settings().objective();
    }

    private static RunResult judged(String objective, MadeRun run) {
        return LimitCheck.applied(objective(objective), run.build());
    }

    private static MadeRun run() {
        return MadeRun.of("ws", 100).with("connectMs", Latency.of(MadeRun.histogram(100, 2), 0));
    }

    /** Each test case of the written file, as its name and the element that it holds. */
    private List<String> cases(Result result) throws Exception {
        ReportFiles.write(result, folder);
        NodeList found = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("export/junit.xml").toFile())
                .getElementsByTagName("testcase");
        return IntStream.range(0, found.getLength())
                .mapToObj(index -> (Element) found.item(index))
                .map(test -> test.getAttribute("name") + " | "
                        + test.getFirstChild().getNodeName() + " | " + test.getTextContent())
                .toList();
    }

    private String summary() throws IOException {
        return Files.readString(folder.resolve("export/summary.md"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p99=1s,p50=2ms,cpu=0.5,heap=30MB,deliveries=100/s,connect.max=2ms |
            p99=1s,p50=1ms           | p50 is 2 ms, over the objective of 1 ms
            cpu=0.4999cores          | cpu is 0.5 cores, over the objective of 0.4999 cores
            heap=29MB                | heap is 30 MB, over the objective of 29 MB
            heap=29MiB               |
            deliveries=1k            | deliveries is 100/s, under the objective of 1,000/s
            connect.p99.9=1ms        | connect.p99.9 is 2 ms, over the objective of 1 ms
            cpu-per-delivery=4us     | cpu-per-delivery is 5 µs, over the objective of 4 µs
            bytes-per-delivery=100B  | bytes-per-delivery is 170 B, over the objective of 100 B
            service-time=1ms         | service-time was not measured, so its limit of 1 ms cannot be checked
            tls-handshake.p50=1s     | tls-handshake.p50 was not measured, so its limit of 1,000 ms cannot be checked
            """)
    void holdsARunToEveryLimit(String objective, String reason) {
        RunResult run = judged(objective, run());

        assertThat(run.verdict()).isEqualTo(reason == null ? Verdict.PASS : Verdict.FAIL);
        assertThat(run.reasons()).isEqualTo(reason == null ? List.of() : List.of(reason));
    }

    @Test
    void everyMetricCanBeLimitedAndIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("docs/compare.md"));
        for (LimitTraits.Figure figure : new LimitedMetrics().figures()) {
            String name = figure.name() + (figure.isTiming() ? ".p90" : "");

            assertThat(objective(name + "=3" + figure.unit()).limits())
                    .containsExactly(new Limit(name, 3, figure.unit(), figure.higherIsBetter()));
            assertThat(manual).contains("`" + figure.name() + "`");
        }
    }

    @Test
    void aClientThatNeverConnectedIsNotLeftOutOfItsLimit() {
        RunResult run = judged("connect.p99=1s", run().with("connectMs", Latency.of(MadeRun.histogram(90, 2), 10)));

        assertThat(run.reasons())
                .singleElement()
                .asString()
                .startsWith("connect.p99 falls among those that never came");
    }

    @Test
    void blamesTheGeneratorOnlyForTheLimitsThatItsDelayExplains() {
        MadeRun slowed = run().latency(50)
                .with(
                        "generator",
                        new GeneratorLoad(
                                1, 1.0, null, null, 0, Latency.of(MadeRun.histogram(1000, 5), 0), null, null));

        assertThat(judged("p99=1s,p50=10ms", slowed).verdict()).isEqualTo(Verdict.INVALID);
        // The net 5 ms miss this limit by less than the margin for the generator's 45.
        assertThat(judged("p99=1s,p50=4ms", slowed).verdict()).isEqualTo(Verdict.INVALID);
        assertThat(judged("p99=1s,p50=2ms", slowed).verdict()).isEqualTo(Verdict.FAIL);
        assertThat(judged("p99=1s,p50=10ms,cpu=0.1", slowed).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void aPauseOfTheGeneratorExcusesTheSpreadOfAFeedThatIsInDoubt() {
        MadeRun feed = run().with("latencyMs", null)
                .with("spreadMs", Latency.of(MadeRun.histogram(1000, 50), 0))
                .with("generator", new GeneratorLoad(1, 1.0, null, Latency.of(MadeRun.histogram(1, 45), 0), 0));

        assertThat(judged("p99=1s,spread.p99=10ms", feed).verdict()).isEqualTo(Verdict.FAIL);
        MadeRun doubted = feed.with("doubts", List.of(Doubt.GENERATOR));
        assertThat(judged("p99=1s,spread.p99=10ms", doubted).verdict()).isEqualTo(Verdict.INVALID);
        assertThat(judged("p99=1s,spread.p99=1ms", doubted).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void aMissedLimitIsNoDeliveryFault() {
        Analysis analysis = new MadeResult()
                .judgedBy(objective("cpu=0.1,heap=1MB"))
                .with(List.of(judged("cpu=0.1,heap=1MB", run())))
                .analyse();

        assertThat(analysis.cells().get(0).firstFaulty(objective("cpu=0.1,heap=1MB")))
                .isEmpty();
    }

    @Test
    void writesATestCaseForEachLimitOfAStoredResult() throws Exception {
        String limits = "p50=10ms,cpu=0.4,service-time=1ms,duplicates=1%";
        RunResult run =
                judged(limits, run().losing(3).with("reasons", List.of("3 lost", "2 publishes were not accepted")));
        ResultFile.write(
                folder,
                new MadeResult().judgedBy(objective(limits)).with(List.of(run)).build());

        assertThat(cases(ResultFile.read(folder)))
                .containsExactly(
                        "every run was made | system-out | 1 run",
                        "p50 within 10 ms | system-out | p50 is 2 ms, which meets the objective of 10 ms",
                        "cpu within 0.4 cores | failure | cpu is 0.5 cores, over the objective of 0.4 cores",
                        "service-time within 1 ms | error | service-time was not measured, so its limit of 1 ms cannot be checked",
                        "none lost | failure | 3 lost of 1,003 expected",
                        "at most 1% duplicated | system-out | 0 duplicated of 1,003 expected",
                        "none reordered | system-out | 0 reordered of 1,003 expected",
                        "none corrupted | system-out | 0 corrupted of 1,003 expected",
                        "none misrouted | system-out | 0 misrouted of 1,003 expected",
                        "no other fault | failure | 2 publishes were not accepted");
        assertThat(Files.readString(folder.resolve("export/junit.xml")))
                .contains("tests=\"10\" failures=\"3\" errors=\"1\"");
        assertThat(summary())
                .startsWith("# made up: failed")
                .contains("6 checks passed, 3 failed, 1 could not be made")
                .contains("| broadcast ws | 100 | 0 of 1 | 2 ms | 0.5 cores | – | 3 lost |");
    }

    @Test
    void whatWasNotMeasuredIsNeverGreen() throws Exception {
        Result result = new MadeResult()
                .with(run().broken("the server ended").with("reasons", List.of("the server ended")))
                .with(run().repeat(2).verdict(Verdict.INVALID))
                .build()
                .stoppedBy("it was interrupted");

        assertThat(cases(result))
                .noneMatch(test -> test.contains("| failure |"))
                .contains(
                        "every run was made | error | the plan is unfinished: it was interrupted",
                        "none lost | error | the run ended before its audit",
                        "no other fault | error | the server ended",
                        "no other fault | error | the run is invalid: made to be invalid");
        assertThat(summary()).startsWith("# made up: inconclusive").contains("r1: the server ended\n");
    }

    @Test
    void aSearchIsJudgedByItsCapacityAndNotByTheStepsBeyondIt() throws Exception {
        Result result = new MadeResult()
                .with(run())
                .with(MadeRun.of("ws", 200).latency(2000).losing(5))
                .capacity("broadcast", "ws", 1, 100, Capacity.Limit.SERVER_CPU)
                .capacity("broadcast", "sse", 1, 0, Capacity.Limit.OTHER)
                .build();

        assertThat(cases(result))
                .filteredOn(test -> test.matches(".*\\| (failure|error) \\|.*"))
                .singleElement()
                .asString()
                .startsWith("broadcast sse #1 meets the objective at some size");
        assertThat(summary()).contains("ws holds 100 clients");
    }

    @Test
    void namesStayText() throws Exception {
        String name = "<b>\"a\"&]]> | [x](http://h) @all \u0000\uD800\n# 🙂";
        Result result = new MadeResult()
                .named(name)
                .with(run().in("broadcast", name).late().with("reasons", List.of(name)))
                .build();

        assertThat(cases(result)).contains("no other fault | failure | " + Text.printable(name));
        assertThat(summary()).contains("🙂").doesNotContain("<b>", "[x](", "://h) @all", "\n# 🙂", "> | ");
    }

    @Test
    void theSummaryStaysShortAndLeadsWithWhatFailed() throws Exception {
        MadeResult many = new MadeResult();
        IntStream.rangeClosed(1, 60)
                .forEach(size -> many.with(MadeRun.of("ws", size).verdict(size > 45 ? Verdict.FAIL : Verdict.PASS)));
        Result result = many.build();
        Document summary = GateSummary.of(new Analysis(result), Gate.of(result));

        Block.Table table = (Block.Table) summary.sections().get(1).blocks().get(0);
        assertThat(summary.sections().get(0).blocks()).endsWith(new Block.Paragraph("The report has 5 more."));
        assertThat(table.rows()).hasSize(20);
        assertThat(table.rows().get(0).entries().get(1).text()).isEqualTo("46");
    }
}
