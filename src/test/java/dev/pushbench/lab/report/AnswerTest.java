package dev.pushbench.lab.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.report.console.ResultTable;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerTest {
    @Test
    void ranksUnderLoadAndUnderStressAtTheLargestSizeOfEach() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 50).repeats(1, 1, 1))
                .with(MadeRun.of("poll", 50).repeats(9, 9, 9))
                .with(MadeRun.of("ws", 100).repeats(1, 1.1, 1.2))
                .with(MadeRun.of("poll", 100).cpu(0.2, 1).repeats(250, 251, 252))
                .with(MadeRun.of("ws", 500).late().repeats(2000, 2010, 2020))
                .with(MadeRun.of("poll", 500).repeats(300, 301, 302));

        assertThat(Answer.lines(result.build()))
                .containsExactly(
                        "broadcast",
                        "  Under load, 100 clients: ws wins, with p99 1.2 ms against 252 ms for poll. Cheapest in CPU: poll (0.2 cores).",
                        "  Under stress, 500 clients: poll wins, with p99 302 ms against 2,020 ms for ws.",
                        "  At that size, ws missed the objective.",
                        "All 18,000 expected messages arrived, once and in order.",
                        "",
                        "For a broadcast to 500 clients, use poll.",
                        "  poll has a p99 of 302 ms, a p50 of 301 ms, 0.5 cores of CPU and 170 B per delivery.",
                        "  Beside poll, ws has 6.7x the p99 and 6.7x the p50, with no clear difference in CPU or bytes, and missed the objective.");
    }

    @Test
    void namesNoWinnerWhereIntervalsOverlap() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).repeats(1, 1.5, 2))
                .with(MadeRun.of("sse", 10).repeats(2, 3, 4))
                .with(MadeRun.of("poll", 10).repeats(250, 251, 252));

        assertThat(text(result))
                .contains("no winner on p99; the intervals of ws (2 ms) and sse (4 ms) overlap.")
                .doesNotContain("wins");
    }

    @Test
    void setsEachConditionAgainstTheFirstWithAllElseEqual() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).in("broadcast", "size=1KB tls=false").repeats(1, 1))
                .with(MadeRun.of("ws", 10).in("broadcast", "size=1KB tls=true").repeats(2, 2))
                .with(MadeRun.of("ws", 10).in("broadcast", "size=8KB tls=false").repeats(1, 2))
                .with(MadeRun.of("ws", 10).in("broadcast", "size=8KB tls=true").repeats(1.5, 1))
                .with(MadeRun.of("ws", 20).in("broadcast", "size=1KB tls=true").repeats(9, 9))
                .with(MadeRun.of("sse", 10).in("broadcast", "size=1KB tls=true").repeats(9, 9));

        assertThat(Answer.lines(result.build()))
                .filteredOn(line -> line.startsWith("tls") || line.contains(" p99 x"))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("tls=true against tls=false"),
                        line -> assertThat(line).startsWith("  ws in broadcast (size=1KB), 10 clients: p99 x2.00, CPU"),
                        line -> assertThat(line)
                                .startsWith("  ws in broadcast (size=8KB), 10 clients: p99 x0.75 (within noise), CPU"));
    }

    @ParameterizedTest
    @CsvSource({"8e3, true", "16e3, false"})
    void blamesAFullLineAndNotTheServer(double bitsPerSecond, boolean full) {
        // Each made-up client gets 8 kbit/s.
        MadeRun run =
                MadeRun.of("ws", 5).with("hardship", new Hardship(new Distance(0, 0, bitsPerSecond), List.of(), null));

        assertThat(text(new MadeResult().with(run)).contains("filled the clients' bandwidth"))
                .isEqualTo(full);
    }

    @Test
    void givesTheCauseWhereNothingWasMeasured() {
        assertThat(text(new MadeResult().with(MadeRun.of("ws", 5).broken("the TLS handshake failed"))))
                .contains("Nothing was measured: the TLS handshake failed.")
                .doesNotContain("Under stress", "One repeat");
    }

    @Test
    void namesALoneServerThatIsNotOursAndSaysThatItsCostIsMissing() {
        assertThat(text(new MadeResult()
                        .with(MadeRun.of("ws", 5).with("target", "shop").with("server", null))))
                .contains("shop/ws had p99", "No CPU could be read from shop.");
        assertThat(text(new MadeResult().with(MadeRun.of("ws", 5)))).doesNotContain("pushbench/", "No CPU");
    }

    @Test
    void saysWhetherASoakStayedLevelOrWasTooShortToTell() {
        assertThat(text(soak(10)))
                .contains("Level on ws with 5 clients: threads.")
                .doesNotContain("Too few");
        assertThat(text(soak(3))).contains("Too few readings").doesNotContain("Level on");
    }

    private static MadeResult soak(int readings) {
        return new MadeResult()
                .with(MadeRun.of("ws", 5)
                        .with("settings", Map.of("gc-every", "1s"))
                        .with("server", null)
                        .with(
                                "vitals",
                                IntStream.rangeClosed(1, readings)
                                        .mapToObj(at -> Map.of("at", at, "threads", 20))
                                        .toList()));
    }

    @Test
    void namesNoWinnerFromOneRepeat() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10))
                .with(MadeRun.of("poll", 10).latency(500));

        assertThat(text(result))
                .contains("no winner without repeats", "One repeat gives no interval")
                .doesNotContain("wins");
    }

    @Test
    void theFastestCannotWinByLosingMessages() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).losing(1).repeats(1, 1))
                .with(MadeRun.of("sse", 10).repeats(9, 9));

        assertThat(text(result))
                .contains("sse alone delivered as required", "ws had 2 lost of 2,002, first at 10 clients");
    }

    @Test
    void theFastestCannotWinByTurningWorkAway() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).verdict(Verdict.FAIL).repeats(1, 1))
                .with(MadeRun.of("sse", 10).repeats(9, 9));

        assertThat(text(result)).contains("sse alone delivered as required", "ws failed (made to be fail)");
    }

    @Test
    void tellsOfLossThatTheObjectiveAllows() {
        MadeResult result = new MadeResult()
                .allowingLoss(0.01)
                .with(MadeRun.of("ws", 10).losing(1).verdict(Verdict.PASS).repeats(1, 1))
                .with(MadeRun.of("sse", 10).repeats(9, 9));

        assertThat(text(result)).contains("ws wins", "ws had 2 lost");
    }

    @Test
    void invalidRunsAreToldOfAndNotRanked() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).losing(3).verdict(Verdict.INVALID).repeats(900, 900))
                .with(MadeRun.of("sse", 10).repeats(2, 2));

        assertThat(text(result))
                .contains(
                        "Under load, 10 clients: no winner, since ws could not be judged; by p99, sse (2 ms).",
                        "there is no recommendation: ws could not be judged",
                        "2 of 4 runs, with 6 lost")
                .doesNotContain("wins");
    }

    @Test
    void aLatencyInDoubtReadsAtMostEverywhere(@TempDir Path folder) throws IOException {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).doubted().repeats(700, 700))
                .with(MadeRun.of("sse", 10).repeats(2, 2))
                .with(MadeRun.of("poll", 10).repeats(250, 250));
        ReportFiles.write(result.build(), folder);

        assertThat(text(result))
                .contains(
                        "no winner, since ws could not be judged",
                        "ws (at most 700 ms)",
                        "In 2 of 6 runs the generator's")
                .doesNotContain("wins");
        assertThat(ResultTable.lines(result.build())).anyMatch(line -> line.matches(" +ws .*at most 700 .*"));
        assertThat(Files.readString(folder.resolve("export/report.md")))
                .contains("at most 700", "| (1) | sse |")
                .doesNotContain("| 1 | sse |");
        assertThat(Files.readAllLines(folder.resolve("export/runs.csv")))
                .filteredOn(line -> line.matches(".*,generator(,.*)?"))
                .hasSize(2);
        assertThat(Files.readAllLines(folder.resolve("export/summary.csv")))
                .filteredOn(line -> line.contains(",p99_ms,") && line.endsWith(",true"))
                .singleElement(STRING)
                .contains(",ws,");
    }

    @Test
    void aRepeatInDoubtIsLeftOutOfTheLatencyWhereOthersHaveOne() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 10).repeats(1, 1))
                .with(MadeRun.of("ws", 10).repeat(3).doubted().latency(700))
                .with(MadeRun.of("sse", 10).repeats(9, 9, 9));

        assertThat(text(result)).contains("ws wins, with p99 1 ms");
    }

    @Test
    void blamesTheLackOfRepeatsOnlyWhereThatIsTheReason() {
        MadeResult spoiled = new MadeResult()
                .with(MadeRun.of("ws", 10).verdict(Verdict.INVALID).repeats(900, 900))
                .with(MadeRun.of("ws", 10).repeat(3))
                .with(MadeRun.of("sse", 10).repeats(9, 9, 9));
        MadeResult lossy = new MadeResult()
                .allowingLoss(0.1)
                .with(MadeRun.of("ws", 10).losing(50).verdict(Verdict.PASS).repeats(1, 1))
                .with(MadeRun.of("sse", 10).repeats(9, 9));

        assertThat(text(spoiled)).contains("too few usable repeats of ws").doesNotContain("without repeats");
        assertThat(text(lossy)).contains("sse wins").doesNotContain("without repeats");
    }

    @Test
    void recommendsTheFastestThatAreNotClearlyDearerAndSaysHowToChoose() {
        MadeResult result = new MadeResult()
                .with(MadeRun.of("ws", 100).in("chat", "").cpu(0.2, 1).repeats(2, 3, 4))
                .with(MadeRun.of("sse", 100).in("chat", "").cpu(0.22, 1).repeats(3, 4, 5))
                .with(MadeRun.of("long-poll", 100).in("chat", "").cpu(0.6, 1).repeats(3, 5, 8))
                .with(MadeRun.of("poll", 100).in("chat", "").cpu(0.1, 1).repeats(400, 400, 400));

        assertThat(text(result))
                .contains(
                        "For a chat of 100 clients, use ws or sse, which tie.",
                        "Beside ws, long-poll has 3x the CPU, with no clear difference in p99, p50 or bytes.",
                        "Beside ws, poll has 100x the p99, 130x the p50 and 0.5x the CPU",
                        "Take ws if clients also send")
                .endsWith("resume it by themselves.");
    }

    @Test
    void tellsCapacityPerCoreWithItsLimitAndTheSizing() {
        MadeResult result = new MadeResult()
                .audience(20_000)
                .with(MadeRun.of("ws", 8000).cpu(1.5, 2).repeats(2, 2))
                .with(MadeRun.of("sse", 4000).cpu(2, 2).repeats(2, 2));
        for (int repeat = 1; repeat <= 2; repeat++) {
            result.capacity("broadcast", "ws", repeat, 8000, Capacity.Limit.GENERATOR)
                    .capacity("broadcast", "sse", repeat, 4000, Capacity.Limit.SERVER_CPU);
        }

        assertThat(text(result))
                .contains(
                        "On capacity, ws wins.",
                        "ws holds at least 8,000 clients on 2 cores (at least 4,000 per core); the load generator gave out first.",
                        "sse holds 4,000 clients on 2 cores (2,000 per core); the server's CPU gave out.",
                        "20,000 clients on ws need 5 cores at most, 0.25 GB and 266 Mbit/s (extrapolated from 8,000).");
    }

    @Test
    void nothingBeatsACapacityThatIsOnlyALowerBound() {
        MadeResult result = new MadeResult();
        for (int repeat = 1; repeat <= 2; repeat++) {
            result.capacity("chat", "ws", repeat, 800, Capacity.Limit.SERVER_CPU)
                    .capacity("chat", "poll", repeat, 400, Capacity.Limit.GENERATOR);
        }

        assertThat(text(result)).contains("no contender clearly above the rest");
    }

    @Test
    void keepsTerminalControlsOut() {
        Result result = new MadeResult()
                .with(MadeRun.of("ws", 10).in("chat", "x=\u001b[2J\r"))
                .build()
                .stoppedBy("a\nb\u009b");

        assertThat(Answer.lines(result))
                .anyMatch(line -> line.contains("unfinished"))
                .noneMatch(line -> line.chars().anyMatch(Character::isISOControl));
    }

    private static String text(MadeResult result) {
        return String.join("\n", Answer.lines(result.build()));
    }
}
