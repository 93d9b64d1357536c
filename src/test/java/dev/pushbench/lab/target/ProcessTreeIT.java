package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The commands are those of a Unix shell.")
class ProcessTreeIT {
    /** A script starts a server, and then a command that forks the lab. */
    private static final String SCRIPT = """
            sleep 100 &
            sh -c 'java=$1; shift; "$java" -Dpushbench.root-pid=$$ "$@"; true' command "$@" $$
            kill $!
            """;

    /** Stands for the lab, with a child of its own. */
    static final class Lab {
        public static void main(String[] args) throws Exception {
            Process child = new ProcessBuilder("cat").start();
            System.out.println("watched "
                    + new ProcessTree(Long.parseLong(args[0])).sample().processes());
            System.out.println("own " + new ProcessTree(child.pid()).sample().processes());
        }
    }

    @Test
    void theLabIsNoPartOfAProcessThatItDescendsFrom(@TempDir Path folder) throws Exception {
        List<String> command = new ArrayList<>(List.of("sh", "-c", SCRIPT, "script"));
        command.addAll(Jvm.command());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Lab.class.getName()));
        Path output = folder.resolve("output");

        new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start()
                .waitFor();

        assertThat(Files.readAllLines(output)).contains("watched 2", "own 1");
    }
}
