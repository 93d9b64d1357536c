package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Watches what one process appends to a log for some words. */
final class LogTail {
    private static final int CHUNK_BYTES = 64 << 10;

    /** Read again, so that words which two reads cut in half are found. */
    private static final int OVERLAP_BYTES = 200;

    private final Path log;
    private final Pattern words;
    private final long start;
    private long position;
    private boolean found;

    /** What the log holds now is an earlier process's. */
    LogTail(Path log, Pattern words) {
        this.log = log;
        this.words = words;
        this.start = log.toFile().length();
        this.position = start;
    }

    synchronized boolean hasFound() {
        if (found || log.toFile().length() <= position) {
            return found;
        }
        try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
            byte[] chunk = new byte[CHUNK_BYTES];
            for (long end = file.length(); !found && position < end; position = file.getFilePointer()) {
                file.seek(Math.max(start, position - OVERLAP_BYTES));
                found = words.matcher(new String(chunk, 0, Math.max(0, file.read(chunk)), ISO_8859_1))
                        .find();
            }
        } catch (IOException removed) {
            // A log that is gone has nothing more to tell.
        }
        return found;
    }
}
