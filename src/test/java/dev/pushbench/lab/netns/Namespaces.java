package dev.pushbench.lab.netns;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** For tests that need a network namespace. */
public final class Namespaces {
    private Namespaces() {}

    /** Skips the test where there can be none, unless {@code -Dnamespaces.required} forbids that. */
    public static void assume() {
        File tun = new File("/dev/net/tun");
        Optional<String> obstacle = Unshare.obstacle()
                .or(() -> Optional.of("this user cannot open " + tun).filter(why -> !tun.canWrite()));
        if (System.getProperty("namespaces.required") != null) {
            assertThat(obstacle).isEmpty();
        }
        Assumptions.assumeTrue(obstacle.isEmpty(), obstacle::get);
    }
}
