package dev.pushbench.lab.plan;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The groups of a mix as they were written. The setting holds them as one line of YAML, so a run stays a set of texts. */
record Mix(List<Member> members) {
    static final ScenarioTraits TRAITS = new MixTraits();

    private static final int MOST_GROUPS = 20;
    private static final String NAME = "name";
    private static final String SHARE = "share";
    private static final String USUAL_SCENARIO = "broadcast";
    private static final Pattern NAME_FORM = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,39}");

    /** @param share from 0 to 1; zero while the group is to get a part of what the others leave */
    record Member(String name, double share, Settings own) {}

    record Groups() implements Syntax {
        @Override
        public String read(String text) {
            return of(text).text();
        }

        /** What stands for it in the name of a run. */
        String brief(String value) {
            return of(value).members.stream()
                            .map(Member::name)
                            .collect(Collectors.joining("+"))
                            .replace(' ', '-') + "-" + Digest.of(value).substring(0, 6);
        }
    }

    static Mix of(String text) {
        YamlFile yaml = new YamlFile("line", text);
        return read(yaml, yaml.root());
    }

    static Mix read(YamlFile yaml, Node node) {
        if (!(node instanceof SequenceNode list) || list.getValue().isEmpty()) {
            throw yaml.error(node, "mix: expected a list of groups, each with a name, a share and its settings");
        }
        if (list.getValue().size() > MOST_GROUPS) {
            throw yaml.error(
                    node, "mix: there are " + list.getValue().size() + " groups, and the most is " + MOST_GROUPS);
        }
        List<Member> members = new ArrayList<>();
        for (Node item : list.getValue()) {
            Member member = member(yaml, item);
            if (members.stream().anyMatch(other -> other.name.equals(member.name))) {
                throw yaml.error(
                        item,
                        "mix: two groups are called " + Spelling.quote(member.name) + "; give each a name of its own");
            }
            members.add(member);
        }
        try {
            Mix mix = new Mix(withRestSharedOut(members));
            mix.shares();
            return mix;
        } catch (LabException e) {
            throw yaml.error(node, "mix: " + e.getMessage());
        }
    }

    private static List<Member> withRestSharedOut(List<Member> members) {
        long open = members.stream().filter(member -> member.share == 0).count();
        double rest = 1 - members.stream().mapToDouble(Member::share).sum();
        if (open > 0 && rest < 1e-6) {
            throw new LabException("the shares leave nothing for the group that has none");
        }
        return members.stream()
                .map(member -> member.share > 0 ? member : new Member(member.name, rest / (double) open, member.own))
                .toList();
    }

    private static Member member(YamlFile yaml, Node node) {
        String name = null;
        double share = 0;
        Layer layer = new Layer();
        for (YamlFile.Field field : yaml.fields(node)) {
            switch (Spelling.fold(field.key())) {
                case NAME -> name = name(yaml, field.value());
                case SHARE -> share = share(yaml, field.value());
                default -> {
                    requireForGroups(yaml, field);
                    PlanFile.add(yaml, field, layer);
                }
            }
        }
        Settings own = settings(layer);
        return new Member(requireNonNullElse(name, own.text(Setting.SCENARIO)), share, own);
    }

    private static String name(YamlFile yaml, Node node) {
        String name = yaml.text(node).strip();
        if (!NAME_FORM.matcher(name).matches()) {
            throw yaml.error(
                    node,
                    "name: a group's name has 1 to 40 letters, digits, spaces, dots, dashes and underscores, and begins with a letter or digit");
        }
        return name;
    }

    private static double share(YamlFile yaml, Node node) {
        double share = Unit.SHARE.parse(yaml.read(node, Shares.PERCENTAGE));
        if (share == 0) {
            throw yaml.error(node, "share: it must be more than 0%; leave out a group that has no clients");
        }
        return share;
    }

    private static void requireForGroups(YamlFile yaml, YamlFile.Field field) {
        Setting setting = Setting.named(field.key())
                .orElseThrow(() -> yaml.unknownKey(
                        field,
                        Stream.concat(
                                        Stream.of(NAME, SHARE),
                                        Setting.with(SettingTrait.PER_GROUP).map(Setting::key))
                                .toList()));
        if (!setting.is(SettingTrait.PER_GROUP)) {
            throw yaml.error(
                    field.keyNode(),
                    setting.key()
                            + (setting == Setting.CLIENTS
                                    ? ": a group has a share of the plan's clients; write it as in 'share: 20%'"
                                    : ": this holds for the whole run, so it cannot stand in a group"));
        }
    }

    private static Settings settings(Layer layer) {
        Layer.Entry named =
                layer.entries().getOrDefault(Setting.SCENARIO, new Layer.Entry(List.of(USUAL_SCENARIO), "mix"));
        ScenarioTraits scenario = ScenarioRegistry.named(named.values().get(0));
        if (!fits(scenario)) {
            throw named.error(scenario.name() + " cannot run in a mix; use one of "
                    + ScenarioRegistry.names().stream()
                            .filter(name -> fits(ScenarioRegistry.named(name)))
                            .collect(Collectors.joining(", ")));
        }
        Map<Setting, String> values = new EnumMap<>(Map.of(Setting.SCENARIO, scenario.name()));
        if (scenario.carrier() != ScenarioTraits.Carrier.TOPICS
                && scenario.defaults().containsKey(Setting.TRANSPORTS)) {
            values.put(Setting.TRANSPORTS, scenario.defaults().get(Setting.TRANSPORTS));
        }
        layer.entries().forEach((setting, entry) -> {
            String value = entry.values().get(0);
            if (entry.values().size() > 1) {
                throw entry.error("a group takes one value; to sweep it, set it beside mix and leave it out here"
                        + (setting == Setting.TRANSPORTS ? ", or use transport-mix for several at once" : ""));
            }
            if (!ScenarioRegistry.reads(scenario, setting)) {
                throw entry.error("it has no effect on a group whose scenario is " + scenario.name());
            }
            if (setting == Setting.OBJECTIVE && !ObjectiveSyntax.limitsOnlyLatency(value)) {
                throw entry.error(
                        "a group can limit its latency and its faults; put other limits in the plan's objective");
            }
            String fixed = values.put(setting, value);
            if (fixed != null && !fixed.equals(value)) {
                throw entry.error("the " + scenario.name() + " scenario runs on " + fixed + " only");
            }
        });
        return new Settings(values);
    }

    private static boolean fits(ScenarioTraits scenario) {
        return !scenario.arrivesUnderLoad()
                && (scenario.carrier() == ScenarioTraits.Carrier.TOPICS
                        || scenario.carrier() == ScenarioTraits.Carrier.ECHO_ROUTE);
    }

    String text() {
        return members.stream()
                .map(member -> {
                    Map<String, String> fields = new LinkedHashMap<>();
                    fields.put(NAME, member.name);
                    fields.put(SHARE, Unit.SHARE.print(member.share));
                    fields.putAll(member.own.byKey());
                    return fields.entrySet().stream()
                            .map(field -> field.getKey() + ": " + scalar(field.getValue()))
                            .collect(Collectors.joining(", ", "{", "}"));
                })
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private static String scalar(String text) {
        return text.matches("\\w[\\w%./-]*") ? text : "'" + text.replace("'", "''") + "'";
    }

    /** With the files that the groups name taken from the plan file's folder. */
    Mix besides(Path planFile) {
        return new Mix(members.stream()
                .map(member -> {
                    Map<Setting, String> values = new EnumMap<>(member.own.values());
                    values.replaceAll((setting, value) -> Layer.besides(planFile, setting, value));
                    return new Member(member.name, member.share, new Settings(values));
                })
                .toList());
    }

    private List<Share> shares() {
        return Share.ofWhole(members.stream()
                .map(member -> new Share(member.name, member.share))
                .toList());
    }

    List<GroupSpec> groups(RunSpec run) {
        int[] clients = Share.apportion(run.clients(), shares());
        return IntStream.range(0, clients.length)
                .mapToObj(index -> {
                    Member member = members.get(index);
                    Settings settings =
                            settingsOf(member, run.settings()).with(Setting.CLIENTS, String.valueOf(clients[index]));
                    return new GroupSpec(
                            member.name,
                            new RunSpec(settings, "in the group " + member.name, run.repeat(), run.attempt()));
                })
                .toList();
    }

    /** A group's own settings hold over the run's, and those over the defaults. */
    private static Settings settingsOf(Member member, Settings run) {
        ScenarioTraits scenario = ScenarioRegistry.named(member.own.text(Setting.SCENARIO));
        Map<Setting, String> defaults = new EnumMap<>(Setting.class);
        Setting.with(SettingTrait.PER_GROUP)
                .forEach(setting -> Optional.ofNullable(
                                scenario.defaults().getOrDefault(setting, setting.defaultValue()))
                        .ifPresent(value -> defaults.put(setting, value)));
        Settings written = run.overriddenBy(member.own)
                .only(setting -> setting != Setting.MIX && ScenarioRegistry.reads(scenario, setting));
        Settings all =
                new Settings(defaults).overriddenBy(written).only(setting -> ScenarioRegistry.reads(scenario, setting));
        return Spacing.withoutUnusedBurst(
                all.only(setting -> setting.parent().map(all::has).orElse(true)));
    }

    /** A run's settings without those that no group takes from it, so that they are not swept in vain. */
    Settings inherited(Settings run) {
        Set<Setting> taken = EnumSet.of(Setting.SCENARIO);
        for (Member member : members) {
            Settings all = settingsOf(member, run);
            for (Setting setting : member.own.values().keySet()) {
                if (!all.has(setting)) {
                    throw new LabException(
                            "mix: " + setting.key() + " has no effect in the group " + member.name + "; leave it out"
                                    + setting.parent()
                                            .map(parent -> ", or set " + parent.key() + " too")
                                            .orElse(""));
                }
            }
            taken.addAll(all.only(setting -> !member.own.has(setting)).values().keySet());
        }
        return run.only(
                setting -> taken.contains(setting) || !setting.is(SettingTrait.PER_GROUP) || isNeededByRun(setting));
    }

    /** The run has an objective of its own, and its ping client needs to know how to behave. */
    private static boolean isNeededByRun(Setting setting) {
        return setting.group == SettingGroup.PLAN
                || (setting.group == SettingGroup.TRANSPORT
                        && setting.defaultValue() != null
                        && setting != Setting.TRANSPORTS);
    }
}
