package dev.pushbench.lab.plan;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Lays the options over the plan file and the defaults, and multiplies the lists out into runs. */
public final class Planner {
    static final int MOST_RUNS = 2000;

    private static final long MOST_MESSAGES_EACH = 100_000_000;
    private static final int MOST_WAVES = 200;
    private static final int SMALLEST_JSON = 64;
    private static final Layer QUICK = Layer.of(Map.of(
            Setting.REPEATS, "1", Setting.DURATION, "3s", Setting.WARM_UP, "15s", Setting.FRESH_SERVER, "false"));
    /** For a command with no plan and no settings: short runs on one server, so that three repeats take minutes. */
    private static final Layer FIRST_ANSWER = Layer.of(Map.of(
            Setting.REPEATS,
            "3",
            Setting.DURATION,
            "3s",
            Setting.IDLE,
            "0s",
            Setting.AFTER,
            "100ms",
            Setting.KEEP_SERVER,
            "true"));

    private Planner() {}

    public static Plan plan(Options options) {
        return plan(options, plan -> false);
    }

    /** A bare command resumes what an earlier release planned for it, if {@code isBegun} says that has a result. */
    @API(status = INTERNAL)
    public static Plan plan(Options options, Predicate<Plan> isBegun) {
        Plan plain = plan(options, new Layer());
        boolean bare = options.plan().isEmpty()
                && !options.quick()
                && options.layer().entries().isEmpty();
        return bare && !isBegun.test(plain) ? plan(options, FIRST_ANSWER) : plain;
    }

    private static Plan plan(Options options, Layer preset) {
        Layer overrides = preset.overriddenBy(options.layer());
        PlanFile file = options.plan().map(Planner::find).orElse(PlanFile.NONE);
        requireClientsOrSearch(file.settings());
        requireClientsOrSearch(overrides);
        file.cases().forEach(Planner::requireClientsOrSearch);
        Layer quick = options.quick() ? QUICK.overriddenBy(file.quick()) : new Layer();
        Set<Settings> cells = new LinkedHashSet<>();
        int combinations = 0;
        for (Layer oneCase : file.cases().isEmpty() ? List.of(new Layer()) : file.cases()) {
            Layer written =
                    file.settings().overriddenBy(oneCase).overriddenBy(quick).overriddenBy(overrides);
            Map<Setting, Layer.Entry> all = defaults().overriddenBy(written).entries();
            for (String label : scenarios(written, all)) {
                for (String target : requireNonNull(all.get(Setting.TARGETS)).values()) {
                    combinations += addCells(ScenarioRegistry.named(label), target, written, cells);
                    if (combinations > 10 * MOST_RUNS) {
                        throw new LabException(
                                "cases: they make more than 20,000 combinations, most of them alike; leave out the cases that repeat others");
                    }
                }
            }
        }
        requireUse(overrides, cells);
        requireDistinctNames(cells);
        keepOneSearchEach(cells);
        requireOneLifetime(cells.iterator().next());
        Settings common = cells.iterator().next().only(setting -> !setting.isSwept());
        List<RunSpec> specs = withVariants(cells);
        specs.forEach(WorkerRules::check);
        specs.forEach(TrafficLimits::check);
        specs.forEach(PacketLoss::check);
        List<RunSpec> plain =
                specs.stream().flatMap(spec -> spec.perTransport().stream()).toList();
        plain.forEach(Planner::check);
        plain.forEach(Conditions::check);
        specs.forEach(Conditions::checkPromises);
        String name = common.find(Setting.NAME)
                .or(() -> options.plan().map(plan -> plan.replaceAll("(?i).*[/\\\\]|\\.ya?ml$", "")))
                .orElse("comparison");
        return new Plan(name, options.quick(), common, specs, file.study(), List.of(), List.of());
    }

    private static List<String> scenarios(Layer written, Map<Setting, Layer.Entry> all) {
        Layer.Entry scenario = requireNonNull(all.get(Setting.SCENARIO));
        if (!all.containsKey(Setting.MIX)) {
            return scenario.values();
        }
        if (written.entries().containsKey(Setting.SCENARIO)) {
            throw scenario.error("it cannot go with mix, where each group names its own");
        }
        return List.of(Mix.TRAITS.name());
    }

    private static PlanFile find(String nameOrFile) {
        if (BuiltInPlans.NAMES.contains(nameOrFile)) {
            return PlanFile.of(new YamlFile(nameOrFile + ".yaml", BuiltInPlans.text(nameOrFile)));
        }
        Path file = Options.path(Options.PLAN, nameOrFile);
        if (!Files.exists(file) && !nameOrFile.matches(".*[./\\\\].*")) {
            throw new LabException("option plan: " + Spelling.quote(nameOrFile)
                    + " is neither a file nor a built-in plan; " + Spelling.suggest(nameOrFile, BuiltInPlans.NAMES));
        }
        return PlanFile.of(YamlFile.read(file)).at(file);
    }

    private static Layer defaults() {
        Map<Setting, String> defaults = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            Optional.ofNullable(setting.defaultValue()).ifPresent(value -> defaults.put(setting, value));
        }
        return Layer.of(defaults);
    }

    /** Returns how many combinations it made, those that were there already too. */
    private static int addCells(ScenarioTraits scenario, String target, Layer written, Set<Settings> cells) {
        Map<Setting, Layer.Entry> entries = new EnumMap<>(defaults()
                .overriddenBy(Layer.of(scenario.defaults()))
                .overriddenBy(written.only(setting -> ScenarioRegistry.reads(scenario, setting)))
                .entries());
        entries.keySet().removeIf(setting -> !ScenarioRegistry.reads(scenario, setting));
        // In a mix, a group may have what a detail belongs to.
        entries.keySet()
                .removeIf(setting -> !entries.containsKey(Setting.MIX)
                        && !setting.parent().map(entries::containsKey).orElse(true));
        entries.remove(Setting.SCENARIO);
        entries.putIfAbsent(Setting.SEARCH, new Layer.Entry(List.of("false"), "search"));
        entries.put(Setting.TARGETS, new Layer.Entry(List.of(target), "targets"));
        if (!target.equals(TargetNames.OWN)) {
            entries.keySet().removeIf(setting -> setting.is(SettingTrait.OWN_SERVER_ONLY));
        } else if (entries.containsKey(Setting.URL)) {
            dropServerSettings(written, entries);
        }
        Layer.Entry search = requireNonNull(entries.get(Setting.SEARCH));
        if (!search.values().contains("false")) {
            entries.put(
                    Setting.CLIENTS,
                    new Layer.Entry(List.of(search.values().get(0).replaceFirst("\\..*", "")), search.origin()));
        }
        Layer.Entry transports = entries.get(Setting.TRANSPORTS);
        String usual = scenario.defaults().get(Setting.TRANSPORTS);
        if (usual != null && transports != null && scenario.carrier() != ScenarioTraits.Carrier.TOPICS) {
            List<String> possible = new ArrayList<>(List.of(usual));
            if (scenario.carrier() == ScenarioTraits.Carrier.ECHO_ROUTE) {
                possible.addAll(TransportRegistry.namesWith(Capability.OWN_ECHO));
            }
            if (!possible.containsAll(transports.values())) {
                throw transports.error(
                        "the " + scenario.name() + " scenario runs on " + Spelling.list(possible, "and") + " only");
            }
        }
        int repeats = Integer.parseInt(
                requireNonNull(entries.get(Setting.REPEATS)).values().get(0));
        double count = entries.values().stream()
                .mapToDouble(entry -> entry.values().size())
                .reduce(1, (a, b) -> a * b);
        if ((cells.size() + count) * repeats > MOST_RUNS) {
            throw new LabException(String.format(
                    Locale.ROOT,
                    "the plan makes at least %,.0f runs, and the limit is %,d; sweep fewer values or lower repeats",
                    (cells.size() + count) * repeats,
                    MOST_RUNS));
        }
        Settings named = new Settings(Map.of(Setting.SCENARIO, scenario.name()));
        combinations(entries).forEach(cell -> cells.add(withoutUnused(cell.overriddenBy(named))));
        return (int) count;
    }

    private static Settings withoutUnused(Settings cell) {
        Settings used = cell.has(Setting.MIX)
                ? Mix.of(cell.text(Setting.MIX)).inherited(cell)
                : Spacing.withoutUnusedBurst(cell);
        return used.only(setting -> setting != Setting.CHANNEL
                || used.find(Setting.TRANSPORTS)
                        .map(TransportRegistry::named)
                        .filter(transport -> transport.can(Capability.UNRELIABLE))
                        .isPresent());
    }

    private static void dropServerSettings(Layer written, Map<Setting, Layer.Entry> entries) {
        written.entries().forEach((setting, entry) -> {
            if (configuresServer(setting)) {
                throw entry.error("this configures a server that pushbench starts, so it cannot go with url"
                        + (setting == Setting.TLS ? "; leave it out, and write https:// in url for TLS" : ""));
            }
        });
        entries.keySet().removeIf(setting -> configuresServer(setting) || setting.is(SettingTrait.IGNORED_WITH_URL));
    }

    private static boolean configuresServer(Setting setting) {
        return setting.group == SettingGroup.SERVER && setting != Setting.TARGETS;
    }

    private static void requireOneLifetime(Settings settings) {
        if (settings.flag(Setting.KEEP_SERVER) && (settings.flag(Setting.FRESH_SERVER) || settings.isSearch())) {
            throw new LabException(
                    "keep-server: it cannot go with fresh-server or a search, where each run gets a new server");
        }
    }

    private static void requireDistinctNames(Set<Settings> cells) {
        Map<String, String> byName = new HashMap<>(Map.of(TargetNames.OWN, TargetNames.OWN));
        for (Settings cell : cells) {
            String target = cell.text(Setting.TARGETS);
            String other = byName.putIfAbsent(TargetNames.nameOf(target), target);
            if (other != null && !other.equals(target)) {
                throw new LabException("the targets " + Spelling.quote(other) + " and " + Spelling.quote(target)
                        + " would have the same name in results; rename a file");
            }
        }
    }

    private static List<Settings> combinations(Map<Setting, Layer.Entry> entries) {
        List<Settings> combinations = List.of(new Settings(Map.of()));
        for (Map.Entry<Setting, Layer.Entry> entry : entries.entrySet()) {
            combinations = combinations.stream()
                    .flatMap(partial ->
                            entry.getValue().values().stream().map(value -> partial.with(entry.getKey(), value)))
                    .toList();
        }
        return combinations;
    }

    private static List<RunSpec> withVariants(Set<Settings> cells) {
        Map<String, Set<Setting>> sweptByScenario = new HashMap<>();
        cells.stream()
                .collect(Collectors.groupingBy(cell -> cell.text(Setting.SCENARIO)))
                .forEach((scenario, peers) -> sweptByScenario.put(scenario, swept(peers)));
        return cells.stream()
                .map(cell -> {
                    Set<Setting> swept = requireNonNull(sweptByScenario.get(cell.text(Setting.SCENARIO)));
                    String variant = cell.only(swept::contains).values().entrySet().stream()
                            .map(entry -> entry.getKey().key() + "="
                                    + (entry.getKey().syntax instanceof Mix.Groups mix
                                            ? mix.brief(entry.getValue())
                                            : entry.getValue()))
                            .collect(Collectors.joining(" "));
                    return new RunSpec(cell, variant, 1, 1);
                })
                .toList();
    }

    private static Set<Setting> swept(List<Settings> cells) {
        return Stream.of(Setting.values())
                .filter(setting -> !setting.is(SettingTrait.NAMES_RUN) && distinctValues(setting, cells) > 1)
                .collect(Collectors.toSet());
    }

    /** A run that could not have the setting does not differ in it from those that do. */
    private static long distinctValues(Setting setting, List<Settings> cells) {
        boolean ofSomeServers = setting.is(SettingTrait.OWN_SERVER_ONLY) || setting.is(SettingTrait.IGNORED_WITH_URL);
        return cells.stream()
                .filter(cell -> cell.has(setting) || !ofSomeServers)
                .filter(cell -> setting.parent().map(cell::has).orElse(true))
                .map(cell -> cell.find(setting))
                .distinct()
                .count();
    }

    private static void requireClientsOrSearch(Layer layer) {
        Layer.Entry search = layer.entries().get(Setting.SEARCH);
        if (search != null
                && !search.values().contains("false")
                && layer.entries().containsKey(Setting.CLIENTS)) {
            throw search.error("a search picks the clients itself, so leave out 'clients'");
        }
    }

    /** An option can leave cases that differ only in their range. They would find the same, so the first stays. */
    private static void keepOneSearchEach(Set<Settings> cells) {
        long searches = cells.stream().filter(Settings::isSearch).count();
        if (searches == 0) {
            return;
        }
        if (searches < cells.size()) {
            throw new LabException("cases: some search and others do not; make two plans of them");
        }
        Set<Settings> seen = new HashSet<>();
        cells.removeIf(
                cell -> !seen.add(cell.only(setting -> setting != Setting.SEARCH && setting != Setting.CLIENTS)));
    }

    private static void requireUse(Layer options, Set<Settings> cells) {
        options.entries().forEach((setting, entry) -> {
            if (cells.stream().anyMatch(cell -> cell.has(setting))) {
                return;
            }
            if (setting == Setting.RATE && cells.stream().allMatch(Planner::onlyListens)) {
                Notices.add("The rate is left out, since the server sets the pace of its own feed.");
            } else {
                throw entry.error("it has no effect on these runs; leave it out, or "
                        + setting.parent()
                                .map(parent -> "set " + parent.key() + " too")
                                .orElse(
                                        cells.stream().allMatch(cell -> cell.has(Setting.MIX))
                                                ? "set it in a group of the mix that reads it"
                                                : "choose a scenario or target that reads it"));
            }
        });
    }

    private static boolean onlyListens(Settings cell) {
        return ScenarioRegistry.named(cell.text(Setting.SCENARIO)).carrier() == ScenarioTraits.Carrier.FEED;
    }

    private static void check(RunSpec spec) {
        spec.transportTraits().check(spec);
        if (spec.settings().find(Setting.SERVER_JVM).orElse("").contains("pushbench.engine")) {
            throw new LabException("server-jvm: choose the engine with engines, so that the result names it");
        }
        if (spec.sendsJson() && spec.firstMessage() < SMALLEST_JSON) {
            throw new LabException(spec.title() + ": a json payload needs a size of at least " + SMALLEST_JSON
                    + "B; raise size from " + Unit.SIZE.print(spec.firstMessage()));
        }
        spec.certificates().ifPresent(file -> {
            if (!spec.settings().find(Setting.URL).orElse("").startsWith("https:")) {
                throw new LabException("certificates: this goes with an https url; a target file names its own");
            }
            if (spec.hasGateway()) {
                throw new LabException("certificates: a gateway trusts only the JVM's authorities");
            }
            if (!Files.isRegularFile(file)) {
                throw new LabException("certificates: there is no file " + file);
            }
        });
        if (spec.messagesEach() > MOST_MESSAGES_EACH) {
            throw new LabException(
                    spec.title() + ": a publisher can send 100 million messages in a run; lower rate or duration");
        }
        if ((double) spec.largestMessage() > Unit.SIZE.parse(((Syntax.Quantity) Setting.SIZE.syntax).most())) {
            throw new LabException(spec.title() + ": messages would grow past 16MB; lower grow-by, rate or duration");
        }
        if (spec.waves().size() > MOST_WAVES
                || spec.subscribers() > 2L * Setting.MOST_CLIENTS * Workers.countIn(spec.settings())) {
            throw new LabException(spec.title()
                    + ": a run can have 200 waves and 200,000 arrivals for each process; raise wave or wave-growth");
        }
    }
}
