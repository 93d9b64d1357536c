package dev.pushbench.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.ProcessCost;
import dev.pushbench.lab.result.Recovery;
import dev.pushbench.lab.result.Verdict;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

/** The tables that only some results have take repeats together as the main ones do. */
class BreakdownsTest {
    private static List<String> texts(List<Block> blocks, int row) {
        return ((Block.Table) blocks.get(0))
                .rows().get(row).entries().stream().map(Block.Entry::text).toList();
    }

    private static Hardship slow(long received, long lost) {
        Delivery audit = new Delivery(received + lost, received, lost, 0, 0, 0, 0, 0, 0, lost);
        Latency latency = Latency.of(MadeRun.histogram(received, 2), lost);
        return new Hardship(null, List.of(new BadClients("slow", 1, audit, latency, null)), null);
    }

    @Test
    void aRepeatInWhichNothingArrivedCountsInEachGroupsPercentiles() {
        Analysis analysis = new MadeResult()
                .with(MadeRun.of("ws", 10).with("hardship", slow(100, 0)))
                .with(MadeRun.of("ws", 10)
                        .repeat(2)
                        .latency(new Histogram(3))
                        .losing(1000)
                        .with("hardship", slow(0, 100)))
                .analyse();

        List<Block> tables = ConditionsReport.tables(analysis.cells(), new Names(analysis.contenders()));

        assertThat(texts(tables, 0)).containsSequence("9 healthy", "2", "lost");
        assertThat(texts(tables, 1)).containsSequence("1 slow", "2", "lost");
    }

    private static MadeRun node(double cpuCores, int breaks) {
        return MadeRun.of("ws", 10)
                .with(
                        "server",
                        Map.of("pinned", true, "processes", List.of(new ProcessCost("node", cpuCores, null, null))))
                .with("recovery", new Recovery(breaks, breaks, 0, null));
    }

    @Test
    void invalidRunsAreLeftOutOfProcessesAndBreaks() {
        Analysis analysis = new MadeResult()
                .with(node(0.5, 3))
                .with(node(0.1, 40).repeat(2).verdict(Verdict.INVALID))
                .analyse();
        Names names = new Names(analysis.contenders());

        assertThat(texts(TargetTables.processes(analysis.cells(), names), 0)).startsWith("ws", "10", "node", "0.5");
        assertThat(texts(TargetTables.recoveries(analysis.cells(), names), 0)).startsWith("ws", "10", "3", "3");
    }

    @Test
    void anAxisNamesASettingWithADigitInItsKey() {
        Analysis analysis = new MadeResult()
                .with(MadeRun.of("sse", 10).in("chat", "tls=true http2=false"))
                .with(MadeRun.of("sse", 10).in("chat", "tls=true http2=true"))
                .analyse();

        Chart.Axis axis =
                Sweep.of(analysis, new Names(analysis.contenders())).get(0).axis();

        assertThat(axis.label()).isEqualTo("tls, http2");
        assertThat(axis.ticks()).extracting(Chart.Tick::label).containsExactly("true, false", "true, true");
    }
}
