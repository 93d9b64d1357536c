package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class MetersTest {
    private static final Meters BEFORE = Meters.parse("""
            # HELP writes_total Flushes 7
            writes_total{transport="ws"} 10.0
            writes_total{transport="a } b"} 5 1700000000
            cpu_ns_total 1.5E9
            lag NaN
            """);

    @Test
    void sumsAMetricOverItsLabels() {
        assertThat(BEFORE.sums()).isEqualTo(Map.of("writes_total", 15.0, "cpu_ns_total", 1.5e9));
    }

    @Test
    void keepsTheHeapApartFromOtherMemory() {
        Meters meters = Meters.parse("""
                jvm_memory_used_bytes{area="heap",id="Eden Space"} 5
                jvm_memory_used_bytes{area="heap",id="Tenured Gen"} 7
                jvm_memory_used_bytes{area="nonheap",id="Metaspace"} 100
                """);

        assertThat(meters.get(Meters.JVM_HEAP)).isEqualTo(12);
    }

    @Test
    void whatIsNoFiniteNumberIsLeftOut() {
        assertThat(Meters.parse("a 9.9.1E5 17\nb .\nc 1e999\nd .5\n").sums()).isEqualTo(Map.of("d", 0.5));
    }

    @Test
    void aCounterThatWasResetOrIsMissingHasNoGrowth() {
        Meters after = Meters.parse("writes_total 18\ncpu_ns_total 3\nnew_total 1\n");

        assertThat(after.since(BEFORE, "writes_total")).isEqualTo(3);
        assertThat(after.since(BEFORE, "cpu_ns_total")).isNull();
        assertThat(after.since(BEFORE, "new_total")).isNull();
    }

    @Test
    void findsTheHeapAmongOtherLabels() {
        Meters meters = Meters.parse("""
                jvm_memory_used_bytes{application="shop",area="heap",id="Eden Space",} 5
                jvm_memory_used_bytes{ id="Tenured Gen", area = "heap" } 7
                jvm_memory_used_bytes{application="a,area=\\"heap\\"",area="nonheap"} 100
                jvm_memory_used_bytes{subarea="heap"} 1000
                jvm_memory_max_bytes{application="shop",area="heap"} 10000
                """);

        assertThat(meters.get(Meters.JVM_HEAP)).isEqualTo(12);
    }

    @Test
    void anExemplarIsNeitherTheValueNorInItsWay() {
        Meters meters = Meters.parse("""
                writes_total 1 # {trace_id="a"} 500
                writes_total{transport="ws"} 2 # {trace_id="b"} 600 1700000000.25
                writes_total{transport="# {} 9"} 4 1700000000.5 # {} 700
                writes_total{transport="sse"} 8 1.7e9
                # EOF
                """);

        assertThat(meters.sums()).isEqualTo(Map.of("writes_total", 15.0));
    }

    @Test
    void aVeryLongLabelIsRead() {
        assertThat(Meters.parse("a{query=\"" + "x\\\"".repeat(100_000) + "\"} 3")
                        .get("a"))
                .isEqualTo(3);
    }
}
