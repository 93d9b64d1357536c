package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Streams;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.targetfile.Target;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The shipped plan, cut short, on a real nginx. */
@Timeout(120)
class ProxyBufferingIT {

    @TempDir
    Path logs;

    private RunResult run(String name, Loops loops) {
        Target target = Installed.target(name);
        RunSpec spec = Specs.run(
                "plan=proxy-buffering clients=4 rate=2 duration=1s tokens=40 objective=p99=1m targets=" + name);
        try (Server server = Specs.server(target, logs)) {
            return PlainDriver.drive(Run.unmeasured(spec, server, loops));
        }
    }

    @Test
    void bufferingHoldsTokensBackAndLosesNone() {
        try (Loops loops = new Loops(1)) {
            RunResult buffered = run("nginx-buffered", loops);
            RunResult unbuffered = run("nginx-unbuffered", loops);

            assertThat(List.of(buffered, unbuffered)).allSatisfy(run -> {
                assertThat(run.reasons()).isEmpty();
                assertThat(run.streams()).isEqualTo(new Streams(8, 8, 0, 0, 320, true));
                assertThat(run.delivery().received()).isEqualTo(320);
            });
            // A buffer of 4 KB takes some 18 tokens, which come 20 ms apart.
            assertThat(buffered.firstTokenMs().decode().getMinValue()).isGreaterThan(200_000);
            assertThat(buffered.tokenGapMs().p50())
                    .isLessThan(unbuffered.tokenGapMs().p50());
            assertThat(buffered.latencyMs().p50())
                    .isGreaterThan(Math.max(80, unbuffered.latencyMs().p50()));
        }
    }
}
