package dev.pushbench.lab.target;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** The processes that are pushbench itself: the command or Maven, and all that descends from it. */
@API(status = INTERNAL)
public final class LabProcess {
    /** The property through which a forked JVM learns the id of the first of them. */
    public static final String ROOT = "pushbench.root-pid";

    private LabProcess() {}

    public static ProcessHandle root() {
        return Optional.ofNullable(Long.getLong(ROOT))
                .flatMap(ProcessHandle::of)
                .orElse(ProcessHandle.current());
    }

    /** Ends the servers that this JVM still has, and lets it start no more. It is for a shutdown hook. */
    public static void endServers() {
        Watchdog.endAll();
    }

    static Set<ProcessHandle> all() {
        ProcessHandle root = root();
        return Stream.concat(Stream.of(root), root.descendants()).collect(Collectors.toSet());
    }
}
