package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.util.Locale;

/** An address is refused without being quoted, or else uses TLS exactly when its scheme says so. */
public final class RedisAddressFuzz {

    private RedisAddressFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        try {
            assertThat(RedisAddress.parse(text).isSsl())
                    .isEqualTo(text.strip().toLowerCase(Locale.ROOT).startsWith("rediss://"));
        } catch (LabException refusal) {
            assertThat(refusal).hasMessageStartingWith("redis: write it as").hasMessageEndingWith("for TLS");
        }
    }
}
