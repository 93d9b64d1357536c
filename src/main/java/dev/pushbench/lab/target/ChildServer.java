package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.ServerCost;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server process that the lab started and will end. */
public final class ChildServer implements AutoCloseable {
    /** How {@link #exit} begins for a server that had too little memory. */
    public static final String OUT_OF_MEMORY = ServerCost.OUT_OF_MEMORY;

    private static final int EXIT_ON_OUT_OF_MEMORY = 3;
    private static final Pattern NO_DIRECT_MEMORY =
            Pattern.compile("OutOfDirectMemoryError|OutOfMemoryError: .*[Dd]irect buffer memory");

    private final Process process;
    private final @Nullable ProcessTree tree;
    private final String command;
    private final Cores.Share cores;
    private final Path log;
    private final boolean isOwnJvm;
    private final LogTail directMemoryErrors;
    private final Runnable cleanUp;

    ChildServer(Process process, String command, Cores.Share cores, Path log, boolean isOwnJvm, Runnable cleanUp) {
        this.isOwnJvm = isOwnJvm;
        this.cleanUp = cleanUp;
        this.process = process;
        this.command = command;
        this.cores = cores;
        this.log = log;
        this.directMemoryErrors = new LogTail(log, NO_DIRECT_MEMORY);
        Watchdog.guard(process);
        this.tree = treeOf(process);
    }

    private static @Nullable ProcessTree treeOf(Process process) {
        try {
            return new ProcessTree(process.pid());
        } catch (LabException endedAlready) {
            return null;
        }
    }

    /** The flags that set the terms of a measurement. */
    public String command() {
        return command;
    }

    public Cores.Share cores() {
        return cores;
    }

    @Nullable
    ProcessTree tree() {
        return tree;
    }

    /** A JVM ends when its heap is full, and limps on when its direct memory is. This ends it then too. */
    @Nullable
    String exit() {
        if (isOwnJvm && directMemoryErrors.hasFound()) {
            process.destroyForcibly();
            return OUT_OF_MEMORY + " for direct buffers; see " + log.getFileName();
        }
        if (process.isAlive()) {
            return null;
        }
        int code = process.exitValue();
        return (isOwnJvm && code == EXIT_ON_OUT_OF_MEMORY ? OUT_OF_MEMORY : "ended with exit code " + code) + "; see "
                + log.getFileName();
    }

    @Override
    public void close() {
        // Unlike the process's own methods, its handle leaves its output open for its last words.
        Processes.end(List.of(process.toHandle()), tree == null ? List.of() : tree.members());
        Watchdog.release(process);
        cleanUp.run();
    }
}
