package dev.pushbench.cli;

import java.io.PrintWriter;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a script that lets bash and zsh complete commands, options and names.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Override
    public void run() {
        CommandSpec root = command.root();
        root.subcommands().values().forEach(each -> makeSwitchesPlain(each.getCommandSpec()));
        PrintWriter console = command.commandLine().getOut();
        console.print(AutoComplete.bash(root.name(), root.commandLine()));
        console.flush();
    }

    /** After an option that may have a value, picocli's script would offer no further option. */
    private static void makeSwitchesPlain(CommandSpec spec) {
        for (OptionSpec option : List.copyOf(spec.options())) {
            if (option.arity().min() == 0 && option.arity().max() > 0) {
                spec.remove(option);
                spec.addOption(
                        OptionSpec.builder(option.names()).type(boolean.class).build());
            }
        }
    }
}
