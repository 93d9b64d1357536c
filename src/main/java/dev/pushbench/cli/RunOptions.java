package dev.pushbench.cli;

import dev.pushbench.lab.plan.BuiltInPlans;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Help;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** One option for each key of a plan, so that the two cannot drift apart, and the groups in which the help lists them. */
final class RunOptions implements IModelTransformer {
    private static final int NAME_WIDTH = 26;
    private static final String FIRST_GROUP = "Start with these";
    private static final List<Setting> FIRST = List.of(
            Setting.SCENARIO,
            Setting.TRANSPORTS,
            Setting.TARGETS,
            Setting.CLIENTS,
            Setting.RATE,
            Setting.SIZE,
            Setting.DURATION,
            Setting.REPEATS,
            Setting.OBJECTIVE,
            Setting.FAIL_ON);

    @Override
    public CommandSpec transform(CommandSpec command) {
        Map<String, List<OptionSpec>> groups = new LinkedHashMap<>();
        groups.put(FIRST_GROUP, new ArrayList<>(ownOptions()));
        Stream.concat(FIRST.stream(), Stream.of(Setting.values()).sorted(Comparator.comparing(Setting::group)))
                .distinct()
                .forEach(setting -> groups.computeIfAbsent(heading(setting), unused -> new ArrayList<>())
                        .add(option(setting)));
        groups.values().forEach(options -> options.forEach(command::addOption));
        command.usageMessage().sectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, help -> list(groups, help));
        return command;
    }

    private static List<OptionSpec> ownOptions() {
        return List.of(
                option(
                                Options.PLAN,
                                "PLAN",
                                "A YAML file, or one of 'pushbench plans'. Without one, broadcast and chat run on the default transports.")
                        .completionCandidates(BuiltInPlans.NAMES)
                        .build(),
                flag(Options.QUICK, "The plan's short form.").build(),
                flag(Options.DRY_RUN, "Lists the runs and the time that they will take, and makes none.")
                        .build(),
                flag(
                                Options.LIVE,
                                "Serves charts and Prometheus metrics on 127.0.0.1 while the plan runs; on a free port, or as in --live=9464.")
                        .build(),
                option(
                                Options.OUT,
                                "DIR",
                                "Where to write; a new folder under results if not set. An unfinished plan there resumes.")
                        .build());
    }

    private static String heading(Setting setting) {
        if (FIRST.contains(setting)) {
            return FIRST_GROUP;
        }
        return switch (setting.group()) {
            case TRAFFIC -> "Traffic";
            case TRANSPORT -> "Transports";
            case CONDITIONS -> "Bad networks and bad clients";
            case PHASES -> "The phases of a run";
            case SERVER -> "The server";
            case PLAN -> "The whole plan";
        };
    }

    private static String list(Map<String, List<OptionSpec>> groups, Help help) {
        StringBuilder text = new StringBuilder(
                String.format("Options override the plan. Most take a list, and make a run for each value.%n"
                        + "Write values as in 500ms, 20/s, 1KB, 2Mbit/s and 5%%. Switches take =false too.%n"));
        List<OptionSpec> rest = new ArrayList<>(help.commandSpec().options());
        groups.forEach((heading, options) -> {
            rest.removeAll(options);
            text.append(help.createHeading("%n" + heading + ":%n")).append(table(options, help));
        });
        return text.append(System.lineSeparator()).append(table(rest, help)).toString();
    }

    private static String table(List<OptionSpec> options, Help help) {
        Help.TextTable table = Help.TextTable.forColumns(
                help.colorScheme(),
                new Help.Column(NAME_WIDTH, 2, Help.Column.Overflow.SPAN),
                new Help.Column(help.commandSpec().usageMessage().width() - NAME_WIDTH, 1, Help.Column.Overflow.WRAP));
        table.indentWrappedLines = 0;
        for (OptionSpec option : options) {
            table.addRowValues(
                    String.join(", ", option.names()) + (option.arity().min() == 0 ? "" : " " + option.paramLabel()),
                    String.join(" ", option.description()));
        }
        return table.toString();
    }

    private static OptionSpec option(Setting setting) {
        String help = setting.help()
                + (setting.choices().isEmpty() ? "" : " One of " + String.join(", ", setting.choices()) + ".")
                + (setting.defaultValue() == null ? "" : " Default: " + setting.defaultValue() + ".");
        OptionSpec.Builder option =
                setting.isFlag() ? flag(setting.key(), help) : option(setting.key(), setting.placeholder(), help);
        if (setting == Setting.TARGETS) {
            option.completionCandidates(new CheckCommand.Names());
        } else if (!setting.choices().isEmpty()) {
            option.completionCandidates(setting.choices());
        }
        return option.names(
                        setting.optionNames().stream().map(name -> "--" + name).toArray(String[]::new))
                .build();
    }

    private static OptionSpec.Builder flag(String name, String help) {
        return option(name, "true|false", help).arity("0..1").fallbackValue("true");
    }

    private static OptionSpec.Builder option(String name, String label, String help) {
        return OptionSpec.builder("--" + name)
                .type(String.class)
                .paramLabel(label)
                .description(help.replace("%", "%%"));
    }
}
