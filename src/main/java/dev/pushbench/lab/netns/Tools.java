package dev.pushbench.lab.netns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/** Runs the programs of iproute2 and util-linux. */
final class Tools {
    private static final String ADMINISTRATORS_PATH = "/usr/sbin:/sbin";

    private Tools() {}

    /** The program's full path. */
    static String locate(String program, String packageName) {
        return Stream.of((System.getenv().getOrDefault("PATH", "") + ":" + ADMINISTRATORS_PATH).split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> new File(folder, program))
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .orElseThrow(() -> new LabException("there is no program '" + program + "'; install " + packageName))
                .getAbsolutePath();
    }

    /** Carries out commands of {@code ip}, one a line. */
    static void ip(String commands) {
        run(List.of(locate("ip", "iproute2"), "-batch", "-"), commands);
    }

    static String tc(String arguments) {
        return run(
                Stream.concat(Stream.of(locate("tc", "iproute2")), Stream.of(arguments.split(" ", -1)))
                        .toList(),
                "");
    }

    /** Gives its output, or fails with the first line of that. */
    static String run(List<String> command, String input) {
        String name = new File(command.get(0)).getName();
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new LabException(
                        name + " said \"" + output.lines().findFirst().orElse("") + "\"");
            }
            return output;
        } catch (IOException e) {
            throw new LabException("cannot run " + name + ": " + LabException.describe(e), e);
        }
    }
}
