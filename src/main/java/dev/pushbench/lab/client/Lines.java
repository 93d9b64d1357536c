package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.stream.Collectors;

/** Several readings in one message between peers, one on each line. */
public final class Lines {
    private Lines() {}

    public static byte[] join(List<byte[]> readings) {
        return readings.stream()
                .map(reading -> new String(reading, ISO_8859_1))
                .collect(Collectors.joining("\n"))
                .getBytes(ISO_8859_1);
    }

    public static List<byte[]> split(byte[] message) {
        return new String(message, ISO_8859_1)
                .lines()
                .map(line -> line.getBytes(ISO_8859_1))
                .toList();
    }
}
