package dev.pushbench.lab.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.report.Standing;
import dev.pushbench.lab.target.Jvm;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * The lab's end of {@link LiveMain}. In the generator's JVM, drawing pages would take turns with the clients and add to
 * their collections, and that would read as latency.
 */
@API(status = INTERNAL)
public final class LiveProcess implements AutoCloseable {
    private static final List<String> SMALL_JVM =
            List.of("-Xmx64m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

    private final Process process;
    private final Writer standings;
    private final String url;

    private LiveProcess(Process process, String url) {
        this.process = process;
        this.standings = process.outputWriter(UTF_8);
        this.url = url;
    }

    /** Returns once it listens. Port 0 stands for a free one. */
    public static LiveProcess start(int port) {
        List<String> command = new ArrayList<>();
        Stream.of("/usr/bin/nice", "/bin/nice")
                .filter(nice -> new File(nice).canExecute())
                .findFirst()
                .ifPresent(nice -> command.addAll(List.of(nice, "-n", "19")));
        command.addAll(Jvm.command());
        command.addAll(SMALL_JVM);
        command.addAll(List.of(LiveMain.class.getName(), String.valueOf(port)));
        ProcessBuilder builder =
                Jvm.withoutLabFlags(new ProcessBuilder(command)).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        try {
            Process process = builder.start();
            BufferedReader answers = process.inputReader(UTF_8);
            for (String answer = answers.readLine(); answer != null; answer = answers.readLine()) {
                if (answer.startsWith(LiveMain.LISTENING)) {
                    return new LiveProcess(process, answer.substring(LiveMain.LISTENING.length()));
                }
                if (answer.startsWith(LiveMain.FAILED)) {
                    throw new LabException("option live: cannot listen on port " + port + " ("
                            + answer.substring(LiveMain.FAILED.length()) + "); choose another, or give none");
                }
            }
            throw new LabException("option live: its process ended before it listened");
        } catch (IOException e) {
            throw new LabException("option live: cannot start its process: " + e, e);
        }
    }

    /** It ends with a slash. */
    public String url() {
        return url;
    }

    /** For one thread at a time. */
    public void show(Standing standing) {
        try {
            standings.append(standing.toJson()).append('\n').flush();
        } catch (IOException ended) {
            // The plan is worth more than its page, and goes on.
        }
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
    }
}
