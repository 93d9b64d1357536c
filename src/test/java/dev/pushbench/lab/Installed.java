package dev.pushbench.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.util.stream.Stream;

/** Programs of other projects that tests start. */
public final class Installed {
    private Installed() {}

    /** Skips the calling test without the program, except in CI, where {@code -Ddocker.required} makes that a failure. */
    public static void require(String program) {
        boolean found = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> new File(folder, program).canExecute());
        if (Boolean.getBoolean("docker.required")) {
            assertThat(found).as("%s is on PATH", program).isTrue();
        }
        assumeTrue(found, program + " is not on PATH");
    }
}
