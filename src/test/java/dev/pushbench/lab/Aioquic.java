package dev.pushbench.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The scripts in src/test/python, which speak WebTransport through a QUIC library that is not ours. */
public final class Aioquic {
    private static final Path PACKAGES = Path.of("target/python").toAbsolutePath();

    private Aioquic() {}

    /** Skips the calling test without aioquic, except in CI. */
    public static void require() {
        if (!Files.isDirectory(PACKAGES.resolve("aioquic"))) {
            String cause = "aioquic is not installed; run .ci/aioquic";
            System.err.println("Skipped: " + cause);
            Installed.missing(cause);
        }
    }

    /** The words that run a script. */
    public static List<String> command(String script) {
        return List.of(
                "env",
                "PYTHONPATH=" + PACKAGES,
                "python3",
                Path.of("src/test/python", script).toAbsolutePath().toString());
    }
}
