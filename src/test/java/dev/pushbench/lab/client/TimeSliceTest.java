package dev.pushbench.lab.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class TimeSliceTest {
    private static final Path SCHEDULING = Path.of("/proc/thread-self/sched");

    private static OptionalLong sliceNanos() throws IOException {
        return Files.readAllLines(SCHEDULING).stream()
                .filter(line -> line.startsWith("se.slice"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst();
    }

    @Test
    void onlyTheBackendAsksForAShortOne() throws Exception {
        assumeTrue(Files.exists(SCHEDULING) && sliceNanos().isPresent(), "it needs Linux 6.12");
        try (Loops loops = new Loops(1)) {
            assertThat(loops.backend().submit(TimeSliceTest::sliceNanos).get()).hasValue(100_000);
            assertThat(loops.next().submit(TimeSliceTest::sliceNanos).get()).isEqualTo(sliceNanos());
        }
    }
}
