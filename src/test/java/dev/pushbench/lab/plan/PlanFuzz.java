package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A plan file gives runs, or is refused with a cause. */
public final class PlanFuzz {

    private static final Path FILE = Path.of("target", "fuzzed-plan.yaml");

    private PlanFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Options options =
                new Options(Map.of(Options.PLAN, Files.write(FILE, input).toString()));
        try {
            assertThat(Planner.plan(options).cells()).isNotEmpty();
        } catch (LabException refusal) {
            assertThat(refusal.getMessage()).isNotBlank();
        }
    }
}
