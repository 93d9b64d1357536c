package dev.pushbench.lab.experiment;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells a forked JVM which step of a search it is to make.
 *
 * @param search its index among the plan's runs
 */
record SearchStep(int search, int clients, int attempt) {
    private static final String PROPERTY = "pushbench.step";

    static Optional<SearchStep> ofThisJvm() {
        return Optional.ofNullable(System.getProperty(PROPERTY))
                .map(text -> Stream.of(text.split(":", -1))
                        .mapToInt(Integer::parseInt)
                        .toArray())
                .map(parts -> new SearchStep(parts[0], parts[1], parts[2]));
    }

    String jvmFlag() {
        return "-D" + PROPERTY + "=" + search + ":" + clients + ":" + attempt;
    }
}
