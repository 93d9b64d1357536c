package dev.pushbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.plan.BuiltInPlans;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Planner;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "plans", description = "Lists the built-in plans, or prints one to start your own from.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PlansCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "The plan to print, as YAML.")
    private @Nullable String name;

    @Override
    public void run() {
        PrintWriter console = command.commandLine().getOut();
        if (name != null) {
            // UTF-8 whatever the console's encoding, since this is usually redirected into a plan file.
            System.out.writeBytes(withoutSchemaPath(BuiltInPlans.text(name)).getBytes(UTF_8));
            System.out.flush();
            return;
        }
        for (String builtIn : BuiltInPlans.NAMES) {
            String description = Planner.plan(new Options(Map.of(Options.PLAN, builtIn)))
                    .info()
                    .description();
            console.printf("%-20s %s%n", builtIn, requireNonNullElse(description, ""));
        }
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return BuiltInPlans.NAMES.iterator();
        }
    }

    /** That path leads nowhere from a copy. */
    private static String withoutSchemaPath(String yaml) {
        return yaml.replaceFirst("^# yaml-language-server:.*\\R", "");
    }
}
