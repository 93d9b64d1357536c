package dev.pushbench.lab;

import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.target.SetUp;
import dev.pushbench.lab.targetfile.Deployment;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Programs of other projects that tests start. */
public final class Installed {
    private Installed() {}

    /** Skips the calling test without the program, except in CI, where {@code -Ddocker.required} makes that a failure. */
    public static void require(String program) {
        boolean found = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> new File(folder, program).canExecute());
        if (!found) {
            missing(program + " is not on PATH");
        }
    }

    /** A shipped target, ready to start. A test downloads nothing, so one that {@code .ci/servers} has not installed is missing. */
    public static Target target(String name) {
        Target target = TargetFile.read(Path.of("gatling/targets", name, "target.yaml"), System.getenv());
        try {
            SetUp.runtime(target);
        } catch (LabException noRuntime) {
            missing(noRuntime.getMessage());
        }
        Deployment.Install install = target.deployment().install();
        String installing = System.getProperty("servers.installing");
        if (install != null && installing != null) {
            await().atMost(Duration.ofMinutes(9)).until(() -> Files.notExists(Path.of(installing)));
        }
        if (install != null && !Files.exists(install.creates())) {
            missing(name + " is not installed; run .ci/servers");
        }
        return target;
    }

    static void missing(String cause) {
        if (Boolean.getBoolean("docker.required")) {
            throw new AssertionError(cause);
        }
        Assumptions.abort(cause);
    }
}
