package dev.pushbench.lab.target;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The CPU time that Linux's control groups allow this process, in cores. The JVM rounds it up, and both it and OSHI
 * overlook the limit of an enclosing group, such as a pod's.
 */
final class CpuQuota {
    private CpuQuota() {}

    /** Empty if there is none. */
    static OptionalDouble ofThisProcess() {
        return read(Path.of("/proc/self/cgroup"), Path.of("/sys/fs/cgroup"));
    }

    /** The tightest from the process's own group up to the top, which in a container may be all that it sees. */
    static OptionalDouble read(Path membership, Path mount) {
        return lines(membership).stream()
                .map(line -> line.split(":", 3))
                .filter(fields -> fields.length == 3 && fields[1].matches("|(.*,)?cpu(,.*)?"))
                .flatMap(fields -> groups(fields[1].isEmpty() ? mount : mount.resolve("cpu"), fields[2]))
                .flatMapToDouble(CpuQuota::limit)
                .min();
    }

    private static Stream<Path> groups(Path top, String own) {
        return Stream.iterate(
                top.resolve(own.replaceFirst("^/+", "")).normalize(),
                group -> group != null && group.startsWith(top),
                Path::getParent);
    }

    /** Version 2 has the quota and the period in one file, and version 1 in two. No limit reads "max" or -1. */
    private static DoubleStream limit(Path group) {
        String[] numbers = Stream.of("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
                .flatMap(file -> lines(group.resolve(file)).stream())
                .flatMap(line -> Stream.of(line.split(" ", -1)))
                .toArray(String[]::new);
        return numbers.length == 2 && Stream.of(numbers).allMatch(number -> number.matches("[1-9]\\d{0,18}"))
                ? DoubleStream.of(Double.parseDouble(numbers[0]) / Double.parseDouble(numbers[1]))
                : DoubleStream.empty();
    }

    static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
