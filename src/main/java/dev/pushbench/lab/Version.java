package dev.pushbench.lab;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Which pushbench this is. */
@API(status = INTERNAL)
public final class Version {
    private static final Properties FACTS = load();

    private Version() {}

    public static String number() {
        return FACTS.getProperty("version", "unknown");
    }

    /** Null for a build from outside a git checkout. */
    public static @Nullable String commit() {
        String commit = FACTS.getProperty("commit", "");
        return commit.matches("\\p{XDigit}+(-dirty)?") ? commit : null;
    }

    /** The number, and the commit if there is one. */
    public static String full() {
        return number() + (commit() == null ? "" : " at " + commit());
    }

    private static Properties load() {
        Properties facts = new Properties();
        try (InputStream in = Version.class.getResourceAsStream("/pushbench-version.properties")) {
            facts.load(requireNonNull(in));
            return facts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
