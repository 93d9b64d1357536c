package dev.pushbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.result.ResultFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/tutorial.md with the zip, command by command. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the tutorial is written for a POSIX shell")
@Timeout(400)
class TutorialIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");
    private static final Pattern EXIT_CODE = Pattern.compile("# exits with (\\d+)");

    @TempDir
    Path home;

    @Test
    void thePageShowsTheFilesAsTheyAre() throws IOException {
        String page = Files.readString(Path.of("docs/tutorial.md"));

        for (String file : List.of("ticker.yaml", "reconnects.yaml", "resume.patch")) {
            assertThat(page).contains(Files.readString(Path.of("docs/tutorial", file)));
        }
    }

    @Test
    void eachCommandDoesWhatThePageSays() throws Exception {
        Installed.require("mvn");
        Installed.require("git");
        run("unzip -q '" + Path.of("target/pushbench.zip").toAbsolutePath() + "'", home);
        Path folder = home.resolve("pushbench");
        String output = "";
        for (MatchResult block : BLOCK.matcher(Files.readString(Path.of("docs/tutorial.md")))
                .results()
                .toList()) {
            for (String line : block.group(2).lines().toList()) {
                if (block.group(1).equals("text")) {
                    assertThat(withoutFigures(output)).as(output).contains(withoutFigures(line));
                } else if (block.group(1).equals("sh") && line.startsWith("cd ")) {
                    folder = folder.resolve(line.substring(3));
                } else if (block.group(1).equals("sh")) {
                    output = run(line, folder);
                }
            }
        }

        assertThat(ResultFile.read(folder.resolve("before"))
                        .runs()
                        .get(0)
                        .delivery()
                        .lost())
                .isPositive();
        assertThat(ResultFile.read(folder.resolve("after"))
                        .runs()
                        .get(0)
                        .delivery()
                        .received())
                .isEqualTo(1200);
    }

    /** Leaves out what differs from run to run. */
    private static String withoutFigures(String text) {
        return text.replaceAll("(?m),lost,.*$", ",lost")
                .replaceAll("(?m)^.*(faults within a second of a reconnect)", "$1")
                .replaceAll("\\d[\\d,.]*", "N");
    }

    private String run(String command, Path folder) throws IOException, InterruptedException {
        Path log = home.resolve("output.txt");
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().merge("PATH", home.resolve("pushbench/bin") + ":", (path, bin) -> bin + path);
        Process process = builder.start();
        try {
            int exitCode = process.waitFor();
            Matcher stated = EXIT_CODE.matcher(command);
            String output = Files.readString(log);
            assertThat(exitCode)
                    .as("%s%n%s", command, output)
                    .isEqualTo(stated.find() ? Integer.parseInt(stated.group(1)) : 0);
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
