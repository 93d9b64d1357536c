package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** Prometheus text and Redis's INFO give finite numbers or nothing, since results are JSON. */
public final class MetersFuzz {

    private MetersFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        assertThat(Meters.parse(text).sums().values()).allMatch(Double::isFinite);
        assertThat(new Meters(RedisInfo.countersIn(text)).sums().values()).allMatch(Double::isFinite);
    }
}
