package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTailTest {
    @Test
    void findsOnlyNewWordsAlsoIfTheyCameInTwoParts(@TempDir Path folder) throws IOException {
        Path log = Files.writeString(folder.resolve("server.log"), "an earlier out of memory\n");
        LogTail tail = new LogTail(log, Pattern.compile("out of memory"));

        Files.writeString(log, "x".repeat(200_000) + "out of", StandardOpenOption.APPEND);
        assertThat(tail.hasFound()).isFalse();

        Files.writeString(log, " memory", StandardOpenOption.APPEND);
        assertThat(tail.hasFound()).isTrue();
    }
}
