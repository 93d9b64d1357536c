package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuQuotaTest {
    @TempDir
    Path folder;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text + "\n");
    }

    private OptionalDouble quota() {
        return CpuQuota.read(folder.resolve("membership"), folder.resolve("fs"));
    }

    @Test
    void theTightestOfTheEnclosingGroupsHolds() throws IOException {
        write("membership", "0::/pods/mine/lab");
        write("fs/pods/cpu.max", "800000 100000");
        write("fs/pods/mine/cpu.max", "75000 50000");
        write("fs/pods/mine/lab/cpu.max", "max 100000");
        write("fs/pods/other/cpu.max", "10000 100000");

        assertThat(quota()).hasValue(1.5);
    }

    @Test
    void aContainerOfVersionOneSeesItsOwnGroupAtTheTop() throws IOException {
        write("membership", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/4f2a\n0::/");
        write("fs/cpu/cpu.cfs_quota_us", "50000");
        write("fs/cpu/cpu.cfs_period_us", "100000");

        assertThat(quota()).hasValue(0.5);
    }

    @Test
    void thereIsNoneWithoutALimitOrWithoutGroups() throws IOException {
        assertThat(quota()).isEmpty();

        write("membership", "1:cpu:/");
        write("fs/cpu/cpu.cfs_quota_us", "-1");
        write("fs/cpu/cpu.cfs_period_us", "100000");
        assertThat(quota()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"64, 4, 4", "2, 1.5, 1", "64, 0.5, 1", "2, 8, 2"})
    void onlyWholeCoresOfAQuotaAreUsed(int processors, double quota, int usable) {
        assertThat(Cores.usable(processors, OptionalDouble.of(quota))).isEqualTo(usable);
    }
}
