package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Keeps a second plan out of a result folder. The system lifts the lock when its process ends, however it ends. */
final class FolderLock implements AutoCloseable {
    /** It stays in the folder: once it was deleted, two processes could each lock a file of this name. */
    static final String NAME = ".lock";

    private final FileChannel file;

    private FolderLock(FileChannel file) {
        this.file = file;
    }

    static FolderLock acquire(Path folder, Consumer<String> notices) {
        FolderLock lock = new FolderLock(open(folder));
        boolean taken;
        try {
            taken = lock.file.tryLock() == null;
        } catch (OverlappingFileLockException byThisProcess) {
            taken = true;
        } catch (IOException noLocksHere) {
            notices.accept(folder + " cannot be locked (" + noLocksHere + "), so start no other plan there.");
            taken = false;
        }
        if (taken) {
            lock.close();
            throw new LabException(
                    "another plan is running in " + folder + "; wait for it, or choose another folder with out");
        }
        return lock;
    }

    private static FileChannel open(Path folder) {
        try {
            Files.createDirectories(folder);
            return FileChannel.open(folder.resolve(NAME), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw ResultStore.unwritable(folder, e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException liftedAtExit) {
            // Nothing was written to it.
        }
    }
}
