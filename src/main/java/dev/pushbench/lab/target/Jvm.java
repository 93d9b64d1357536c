package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** What the lab's child JVMs have in common. */
public final class Jvm {
    /** Keeps the inherited limit on open files, which a JVM on macOS would set to 10,240. */
    private static final String KEEP_FILE_LIMIT = "-XX:-MaxFDLimit";

    /** From Java 24 on, a JVM without it warns of every library that loads native code. */
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    /** Each read touches another client's objects, and with small pages each of those costs a walk of the page tables. */
    private static final String HUGE_PAGES = "-XX:+UseTransparentHugePages";

    private Jvm() {}

    /** The start of a command line for the JVM that this one runs on. */
    public static List<String> command() {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.add(NATIVE_ACCESS);
        // Elsewhere the flag would keep the JVM from raising a low soft limit.
        if (System.getProperty("os.name").startsWith("Mac")) {
            command.add(KEEP_FILE_LIMIT);
        }
        return command;
    }

    /** The same with the flags of a JVM that makes load. */
    @API(status = INTERNAL)
    public static List<String> generatorCommand() throws IOException {
        try (InputStream in = Jvm.class.getResourceAsStream("/gatling-jvm.args")) {
            if (in == null) {
                throw new LabException(
                        "the simulations are not on the class path; use mvn gatling:test or bin/pushbench");
            }
            Stream<String> flags = new String(in.readAllBytes(), UTF_8).lines().filter(line -> line.startsWith("-"));
            List<String> command = command();
            command.addAll(flags.toList());
            if (System.getProperty("os.name").equals("Linux")) {
                command.add(HUGE_PAGES);
            }
            return command;
        }
    }

    /** For a small helper, which flags that are meant for the lab, such as a heap size or an agent, could keep from starting. */
    @API(status = INTERNAL)
    public static ProcessBuilder withoutLabFlags(ProcessBuilder builder) {
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder;
    }
}
