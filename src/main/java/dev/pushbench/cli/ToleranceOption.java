package dev.pushbench.cli;

import dev.pushbench.lab.analysis.Tolerances;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that {@code compare} and {@code trend} share. */
final class ToleranceOption {
    @Option(
            names = "--tolerance",
            paramLabel = "FIGURE=LIMIT",
            split = ",",
            completionCandidates = Defaults.class,
            description =
                    "How much worse a figure may get, as in p99=20%%, p50=2ms or memory=off. The defaults: ${COMPLETION-CANDIDATES}.")
    private List<String> settings = new ArrayList<>();

    Tolerances parsed() {
        return new Tolerances(settings);
    }

    /** For the help text, which picocli passes through a formatter. */
    static final class Defaults implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Tolerances.defaults().stream()
                    .map(setting -> setting.replace("%", "%%"))
                    .iterator();
        }
    }
}
