package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Prometheus text and Redis's INFO give finite numbers or nothing, since results are JSON. */
public final class MetersFuzz {

    private MetersFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        assertThat(Meters.parse(new String(input, UTF_8)).sums().values()).allMatch(Double::isFinite);
        try {
            assertThat(new Meters(RedisInfo.countersIn(new ByteArrayInputStream(input)))
                            .sums()
                            .values())
                    .allMatch(Double::isFinite);
        } catch (LabException refusal) {
            assertThat(refusal).hasMessageStartingWith("Redis answered");
        }
    }
}
