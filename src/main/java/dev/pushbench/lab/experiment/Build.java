package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Which pushbench this is. */
public final class Build {
    private static final Properties FACTS = load();

    private Build() {}

    public static String version() {
        return FACTS.getProperty("version", "unknown");
    }

    /** Null for a build from outside a git checkout. */
    static @Nullable String commit() {
        String commit = FACTS.getProperty("commit", "");
        return commit.matches("\\p{XDigit}+(-dirty)?") ? commit : null;
    }

    private static Properties load() {
        Properties facts = new Properties();
        try (InputStream in = Build.class.getResourceAsStream("/pushbench-version.properties")) {
            facts.load(requireNonNull(in));
            return facts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
