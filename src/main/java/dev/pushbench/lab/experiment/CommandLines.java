package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.target.ServerLauncher;
import java.util.StringJoiner;

/** Writes options as the command line that would give them again. */
final class CommandLines {
    private CommandLines() {}

    /** The command that repeats a measurement into a new folder. */
    static String of(Options options) {

        StringJoiner command = new StringJoiner(" ").add(underMaven() ? "mvn gatling:test" : "pushbench run");
        options.values().forEach((name, value) -> {
            if (!name.equals(Options.OUT) && !name.equals(Options.LIVE)) {
                command.add(option(name, value));
            }
        });
        return command.toString();
    }

    static String option(String name, String value) {
        String word = (underMaven() ? "-D" : "--") + name + "=" + value;
        if (word.matches("[\\w=.,:/%@+-]+")) {
            return word;
        }
        return System.getProperty("os.name").startsWith("Windows")
                ? '"' + word.replace("\"", "\"\"") + '"'
                : "'" + word.replace("'", "'\\''") + "'";
    }

    private static boolean underMaven() {
        return System.getProperty(ServerLauncher.LIBRARIES_FILE) != null;
    }
}
