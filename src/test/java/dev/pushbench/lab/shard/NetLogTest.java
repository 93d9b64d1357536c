package dev.pushbench.lab.shard;

import static org.assertj.core.api.Assertions.assertThat;

import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class NetLogTest {
    private static Histogram mostlyQuick(long slowMicros) {
        Histogram micros = new Histogram(3);
        micros.recordValueWithCount(1000, 900);
        micros.recordValueWithCount(slowMicros, 100);
        return micros;
    }

    @Test
    void anotherShardsLatePublisherIsNotTheServersDelay() {
        Histogram net = NetLog.less(mostlyQuick(2_100_000), mostlyQuick(2_000_000));

        assertThat(net.getTotalCount()).isEqualTo(1000);
        assertThat(net.getMaxValue()).isEqualTo(1000);
    }

    @Test
    void aPunctualPublisherExcusesNothing() {
        assertThat(NetLog.less(mostlyQuick(2_100_000), mostlyQuick(1500))).isEqualTo(mostlyQuick(2_100_000));
    }
}
