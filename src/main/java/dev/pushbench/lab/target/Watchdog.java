package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has the lab's child processes ended even if the lab crashes or is killed, when no shutdown hook runs. That takes a
 * process of its own, which runs only while there are children, and sleeps throughout.
 */
final class Watchdog {
    private static final List<String> SMALL_JVM = List.of("-Xmx16m", "-Xint", "-XX:+UseSerialGC", "-XX:-UsePerfData");

    private static final Set<Process> GUARDED = new HashSet<>();
    private static @Nullable Process watchdog;
    private static boolean exiting;

    private Watchdog() {}

    /** Until {@link #release}. If it cannot be guarded, the child is killed. */
    static synchronized void guard(Process child) {
        if (exiting) {
            child.destroyForcibly().onExit().join();
            throw new LabException("the plan was interrupted");
        }
        try {
            if (watchdog == null || !watchdog.isAlive()) {
                watchdog = start();
                GUARDED.forEach(other -> tell(WatchdogMain.END + other.pid()));
            }
        } catch (IOException | URISyntaxException e) {
            child.destroyForcibly();
            throw new LabException("cannot start the process that ends servers after a crash: " + e, e);
        }
        GUARDED.add(child);
        tell(WatchdogMain.END + child.pid());
    }

    /** A temporary folder of the guarded processes, which is to go when they have all ended. */
    static synchronized void deleteAtEnd(Path folder) {
        tell(WatchdogMain.DELETE + folder.toUri());
    }

    /** For a child that has ended. */
    static synchronized void release(Process child) {
        GUARDED.remove(child);
        if (GUARDED.isEmpty() && watchdog != null) {
            watchdog.destroyForcibly().onExit().join();
            watchdog = null;
        }
    }

    /** For a JVM on its way out, in which another thread may be starting or ending a child. No more can be guarded. */
    static synchronized void endAll() {
        exiting = true;
        Processes.end(GUARDED.stream().map(Process::toHandle).toList(), List.of());
        if (watchdog != null) {
            try {
                // At the end of its input it deletes the folders.
                watchdog.getOutputStream().close();
            } catch (IOException ended) {
                // See tell.
            }
            watchdog.onExit().join();
        }
    }

    private static void tell(String line) {
        try {
            if (watchdog != null) {
                watchdog.getOutputStream().write((line + "\n").getBytes(UTF_8));
                watchdog.getOutputStream().flush();
            }
        } catch (IOException ended) {
            // Ctrl-C reaches it as well as the lab, which then ends its children itself.
        }
    }

    private static Process start() throws IOException, URISyntaxException {
        Path classes = Path.of(WatchdogMain.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> command = new ArrayList<>(Jvm.command());
        command.addAll(SMALL_JVM);
        command.addAll(List.of("-cp", classes.toString(), WatchdogMain.class.getName()));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        return Jvm.withoutLabFlags(builder).start();
    }
}
