package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ProcessReaderTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void theCompilersCpuIsPartOfAJvmsAndNoneOfAnotherProgram() throws IOException {
        ProcessTree jvm = new ProcessTree(ProcessHandle.current().pid());
        assertThat(jvm.compilerNanos()).isPositive().isLessThan(jvm.sample().cpuNanos());

        Process cat = new ProcessBuilder("cat").start();
        try {
            assertThat(new ProcessTree(cat.pid()).compilerNanos()).isZero();
        } finally {
            cat.destroy();
        }
    }

    @Test
    void agreesWithOshiAndWithTheJvm() {
        ProcessReader reader = new ProcessReader();
        ProcessHandle self = ProcessHandle.current();
        ProcessTree.Usage byOshi = reader.readAnywhere(self.pid());

        long before = self.info().totalCpuDuration().orElseThrow().toMillis();
        ProcessTree.Usage usage = reader.read(self.pid());
        long after = self.info().totalCpuDuration().orElseThrow().toMillis();

        assertThat(usage.cpuNanos() / 1_000_000).isBetween(before - 30, after + 30);
        assertThat(usage.cpuNanos()).isGreaterThanOrEqualTo(byOshi.cpuNanos());
        assertThat(usage.residentBytes()).isCloseTo(byOshi.residentBytes(), withPercentage(30));
        assertThat(usage.threads()).isCloseTo(byOshi.threads(), withPercentage(50));
    }
}
