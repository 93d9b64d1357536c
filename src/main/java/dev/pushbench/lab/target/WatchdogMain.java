package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The process behind {@link Watchdog}. It reads what to clean up from its input, and does so when that input ends,
 * which the system sees to however the lab ends. It must need no library.
 */
final class WatchdogMain {
    static final String END = "end ";
    static final String DELETE = "delete ";

    private WatchdogMain() {}

    public static void main(String[] args) {
        Set<ProcessHandle> processes = new HashSet<>();
        List<Path> folders = new ArrayList<>();
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            if (line.startsWith(END)) {
                // A handle remembers its process's start, so a later process with the same id is safe.
                ProcessHandle.of(Long.parseLong(line.substring(END.length()))).ifPresent(processes::add);
            } else if (line.startsWith(DELETE)) {
                folders.add(Path.of(URI.create(line.substring(DELETE.length()))));
            }
        });
        Processes.end(processes, List.of());
        folders.forEach(Folders::delete);
    }
}
