package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * The options of one invocation: settings that override the plan's, and a few of its own, such as {@code plan}.
 *
 * @param values by option name, as typed
 */
public record Options(Map<String, String> values) {
    public static final String PLAN = "plan";
    public static final String QUICK = "quick";
    public static final String OUT = "out";
    public static final String DRY_RUN = "dry-run";
    public static final String LIVE = "live";

    private static final List<String> OWN = List.of(PLAN, QUICK, OUT, DRY_RUN, LIVE);

    public Options {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** Picks the options out of a JVM's system properties, and refuses a name that is a slip away from one. */
    public static Options from(Properties properties) {

        Map<String, String> values = new HashMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (isOption(name)) {
                values.put(name, properties.getProperty(name));
            } else if (!name.contains(".") || name.startsWith("objective.")) {
                advice("-D", name).ifPresent(advice -> {
                    throw new LabException("-D" + name + " is not an option; " + advice);
                });
            }
        }
        return new Options(values);
    }

    /** The properties that look like options and are none. They may be meant for Maven, so they cannot be refused. */
    public static List<String> ignored(Properties properties) {
        return properties.stringPropertyNames().stream()
                .filter(name -> !isOption(name) && !name.matches(".*\\..*|skip.*|socks.*|gopher.*"))
                .sorted()
                .toList();
    }

    /** What the user may have meant by a name that is no option, where options begin with the prefix. */
    public static Optional<String> advice(String prefix, String name) {
        if (Spelling.fold(name).equals("loss")) {
            return Optional.of(prefix + Setting.PACKET_LOSS.key() + " drops packets, " + prefix
                    + Setting.OBJECTIVE_LOSS.key() + " sets the share of messages that may be lost, and " + prefix
                    + PLAN + "=loss compares the transports");
        }
        return Spelling.nearest(
                        name,
                        Stream.concat(OWN.stream(), Setting.keys().stream()).toList())
                .or(() -> BuiltInPlans.named(name).map(plan -> PLAN + "=" + plan))
                .map(near -> "did you mean " + prefix + near + "?");
    }

    private static boolean isOption(String name) {
        return OWN.contains(name) || Setting.named(name).isPresent();
    }

    public Options with(String name, String value) {
        Map<String, String> changed = new HashMap<>(values);
        changed.put(name, value);
        return new Options(changed);
    }

    public Optional<Path> out() {
        return Optional.ofNullable(values.get(OUT)).map(text -> path(OUT, text));
    }

    Optional<String> plan() {
        return Optional.ofNullable(values.get(PLAN))
                .map(name -> BuiltInPlans.named(name)
                        .filter(unused -> !new File(name).isFile())
                        .orElse(name));
    }

    /** Whether the targets are those of a built-in plan, and so not the user's own choice. */
    public boolean leavesTargetsToBuiltInPlan() {
        return plan().filter(BuiltInPlans.NAMES::contains).isPresent()
                && !layer().entries().containsKey(Setting.TARGETS);
    }

    boolean quick() {
        return flag(QUICK);
    }

    /** Whether the plan is only to be listed. */
    public boolean dryRun() {
        return flag(DRY_RUN);
    }

    /** The port on which to show the plan while it runs, where 0 is any that is free; empty for none. */
    public OptionalInt livePort() {
        String text = values.getOrDefault(LIVE, "false").strip();
        if (text.matches("\\d{1,5}") && Integer.parseInt(text) <= 65_535) {
            return OptionalInt.of(Integer.parseInt(text));
        }
        try {
            return flag(LIVE) ? OptionalInt.of(0) : OptionalInt.empty();
        } catch (LabException notAFlag) {
            throw new LabException("option live: " + Spelling.quote(text)
                    + " is not a port from 0 to 65535; the address is always 127.0.0.1");
        }
    }

    private boolean flag(String name) {
        String text = values.getOrDefault(name, "false");
        try {
            return text.isEmpty() || Syntax.FLAG.read(text).equals("true");
        } catch (LabException e) {
            throw new LabException("option " + name + ": " + e.getMessage(), e);
        }
    }

    Layer layer() {
        Layer layer = new Layer();
        values.forEach((name, text) -> {
            if (!OWN.contains(name)) {
                Setting setting = Setting.named(name)
                        .orElseThrow(() -> new LabException(
                                Spelling.quote(name) + " is not an option; " + Spelling.suggest(name, Setting.keys())));
                if (setting == Setting.OBJECTIVE) {
                    layer.setObjective("option " + name, text);
                } else {
                    layer.set(setting, "option " + name, () -> Sweep.ofList(setting, text));
                }
            }
        });
        return layer;
    }

    @API(status = INTERNAL)
    public static Path path(String option, String text) {
        try {
            if (text.isBlank()) {
                throw new LabException("option " + option + ": the value is missing");
            }
            // No shell expands the tilde in -Dout=~/results.
            return text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
        } catch (InvalidPathException e) {
            throw new LabException("option " + option + ": " + e.getMessage(), e);
        }
    }
}
