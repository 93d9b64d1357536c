package dev.pushbench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressTest {
    private static final String ID = "broadcast ws x1000 #1";

    private final ByteArrayOutputStream console = new ByteArrayOutputStream();
    private final AtomicLong seconds = new AtomicLong();

    private Progress watching(int columns) {
        Progress progress =
                new Progress(new PrintStream(console, true, UTF_8), columns, () -> seconds.get() * 1_000_000_000);
        progress.begin("mine", 12, 1, false, Duration.ofHours(9), Path.of("out"));
        progress.status(ID);
        progress.watch(() -> Optional.of(MadeStanding.run(ID, (double) seconds.get(), 0)));
        return progress;
    }

    @Test
    void aLogGetsAPlainLineNowAndThenAndFewInALongRun() {
        Progress progress = watching(0);
        while (seconds.incrementAndGet() <= 8 * 3600) {
            progress.tick();
        }
        progress.end();

        List<String> lines = console.toString(UTF_8).lines().toList();
        assertThat(lines.get(2))
                .isEqualTo("[2/12] " + ID
                        + ": load, 8 h 59 min left, 1,000 clients, 50,000/s, p99 3.21 ms, no faults yet");
        assertThat(lines).hasSizeBetween(8 * 12, 8 * 12 + 30);
    }

    @Test
    void aTerminalGetsOneLineThatIsDrawnOverAndLeavesNothingBehind() {
        Progress progress = watching(120);
        progress.expect(Duration.ofSeconds(201));
        seconds.set(1);
        progress.tick();
        assertThat(screen())
                .hasSize(2)
                .last()
                .isEqualTo("[2/12] " + ID + ": load, 3:20 left, 1,000 clients, 50,000/s, p99 3.21 ms, no faults yet");

        progress.status("starting the server");
        assertThat(screen()).hasSize(2).last().isEqualTo("[2/12] starting the server: 3:20 left");

        progress.line("done");
        progress.end();
        assertThat(screen().subList(1, 3)).containsExactly("done", "");
    }

    /** What is left once each carriage return has had its effect. */
    private List<String> screen() {
        return Stream.of(console.toString(UTF_8).split("\r?\n", -1))
                .map(line -> Stream.of(line.split("\r", -1))
                        .reduce("", (under, over) -> over + under.substring(Math.min(under.length(), over.length())))
                        .stripTrailing())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            88 | [2/12] broadcast ws..: load, 3:20 left, 1,000 clients, 50,000/s, p99 3.21 ms, 12 missing
            79 | [2/12] load, 3:20 left, 1,000 clients, 50,000/s, p99 3.21 ms, 12 missing
            50 | [2/12] load, 3:20 left, p99 3.21 ms, 12 missing
            20 | [2/12] 12 missing
            """)
    void aNarrowTerminalKeepsTheFaults(int columns, String line) {
        assertThat(ProgressLine.within(columns, MadeStanding.of("mine", MadeStanding.run(ID, 5, 12))))
                .isEqualTo(line);
    }

    @Test
    void aNameCanNeitherWrapTheLineNorControlTheTerminal() {
        Standing standing = MadeStanding.of("mine", MadeStanding.run("\u001b[2J\n" + "店😀".repeat(200), 5, 0));
        for (int columns = 9; columns < 200; columns++) {
            String line = ProgressLine.within(columns, standing);

            assertThat(line).isEqualTo(Text.printable(line));
            assertThat(line.codePoints().map(point -> point > 127 ? 2 : 1).sum())
                    .isLessThanOrEqualTo(columns);
        }
    }
}
