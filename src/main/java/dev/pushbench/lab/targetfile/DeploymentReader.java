package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.plan.TextFile;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Deployment.Command;
import dev.pushbench.lab.targetfile.Deployment.Install;
import dev.pushbench.lab.targetfile.Deployment.Part;
import dev.pushbench.lab.targetfile.Deployment.Prerequisite;
import dev.pushbench.lab.targetfile.Deployment.Scrape;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import dev.pushbench.lab.targetfile.TemplateReader.Style;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads the part of a target file that says where the server's cost comes from. */
final class DeploymentReader {
    private static final List<String> PART_KEYS =
            List.of("command", "env", "ready", "pid", "pid-file", "prometheus", "redis");
    static final List<String> KEYS = Stream.concat(PART_KEYS.stream(), Stream.of("processes", "runtime", "install"))
            .toList();

    private static final String SERVER = "server";
    private static final int MOST_PARTS = 100;
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");
    private static final Set<String> SHELL_WORDS = Set.of("&&", "||", "|", "&", ";", ">", ">>", "<", "2>&1");

    private final TemplateReader templates;
    private final YamlFile yaml;
    private final Path folder;

    DeploymentReader(TemplateReader templates, Path folder) {
        this.templates = templates;
        this.yaml = templates.yaml;
        this.folder = folder;
    }

    /** Call it last, once every port of the file has been seen. */
    Deployment read(Section top) {
        List<Part> parts = parts(top);
        Deployment deployment = new Deployment(
                folder,
                top.read("runtime", this::runtime),
                top.read("install", this::install),
                parts,
                templates.ports());
        if (parts.size() > MOST_PARTS) {
            throw top.error("a target can have " + MOST_PARTS + " processes");
        }
        if (!deployment.starts() && !deployment.ports().isEmpty()) {
            throw top.error("${port} is a free port for a 'command' to listen on; write the running server's port");
        }
        return deployment;
    }

    private List<Part> parts(Section top) {
        PART_KEYS.forEach(key -> top.oneOf("processes", key));
        if (top.has("processes")) {
            return yaml.fields(top.get("processes")).stream()
                    .map(field ->
                            part(templates.headerName(field.keyNode()), new Section(yaml, field.value(), PART_KEYS)))
                    .toList();
        }
        List<Scrape> scrapes = top.list("prometheus", this::scrape);
        if (scrapes.size() > 1) {
            PART_KEYS.stream().filter(key -> !key.equals("prometheus")).forEach(key -> top.oneOf("prometheus", key));
            return IntStream.range(0, scrapes.size())
                    .mapToObj(i -> new Part("node-" + (i + 1), null, Map.of(), null, null, scrapes.get(i), null))
                    .toList();
        }
        return PART_KEYS.stream().anyMatch(top::has) ? List.of(part(SERVER, top)) : List.of();
    }

    private Part part(String name, Section section) {
        boolean local = section.oneOf("command", "pid", "pid-file").isPresent();
        List<Scrape> scrapes = section.list("prometheus", this::scrape);
        if (scrapes.size() > 1) {
            throw yaml.error(section.get("prometheus"), "prometheus: a process has one endpoint");
        }
        if (!local && scrapes.isEmpty() && !section.has("redis")) {
            throw section.error("a process needs command, pid, pid-file, prometheus or redis");
        }
        return new Part(
                name,
                section.read("command", node -> command(node, Place.COMMAND)),
                templates.pairs(section, "env", Place.COMMAND),
                section.read("ready", node -> templates.template(node, Place.MONITOR, Style.URL)),
                pid(section),
                scrapes.isEmpty() ? null : scrapes.get(0),
                section.read("redis", node -> templates.template(node, Place.MONITOR, Style.PLAIN)));
    }

    private @Nullable Long pid(Section section) {
        return section.oneOf("pid", "pid-file")
                .map(key -> {
                    Node node = section.get(key);
                    String text =
                            templates.template(node, Place.ADDRESS, Style.PLAIN).render(port -> "");
                    String digits =
                            key.equals("pid") ? text : TextFile.read(TargetFile.path(yaml, node, folder, text), 4);
                    if (!digits.strip().matches("[1-9]\\d{0,8}")) {
                        throw yaml.error(node, key + ": expected one process id");
                    }
                    return Long.valueOf(digits.strip());
                })
                .orElse(null);
    }

    private Scrape scrape(Node node) {
        Section section = new Section(yaml, node, List.of("url", "headers", "cpu-seconds", "memory-bytes"));
        return new Scrape(
                templates.route(section, Place.MONITOR), section.line("cpu-seconds"), section.line("memory-bytes"));
    }

    private Prerequisite runtime(Node node) {
        Section section = new Section(yaml, node, List.of("check", "hint"));
        return new Prerequisite(
                setUpCommand(section.get("check")), requireNonNullElse(section.line("hint"), "install what it needs"));
    }

    private Install install(Node node) {
        Section section = new Section(yaml, node, List.of("command", "creates"));
        return new Install(
                setUpCommand(section.get("command")),
                section.read("creates", file -> TargetFile.path(yaml, file, folder, yaml.text(file))));
    }

    private Command setUpCommand(Node node) {
        Command command = command(node, Place.MONITOR);
        command.words()
                .forEach(word -> word.render(port -> {
                    throw yaml.error(node, "${" + port + "} has no value until the server starts");
                }));
        return command;
    }

    private Command command(Node node, Place place) {
        List<String> words = node instanceof ScalarNode
                ? split(node)
                : yaml.items(node).stream().map(yaml::text).toList();
        if (words.isEmpty()) {
            throw yaml.error(node, "the command is empty");
        }
        List<Template> parsed = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            if (i > 0 && words.get(i - 1).matches("--[\\w.-]+") && !word.startsWith("-")) {
                templates.noteIfSecret(words.get(i - 1), word);
            }
            Template template = templates.template(node, word, place, Style.PLAIN);
            if (word.contains("${" + Variables.PUSHBENCH + "}") && !(i == 0 && template.is(Variables.PUSHBENCH))) {
                throw yaml.error(node, "${pushbench} must be the whole first word of a command");
            }
            parsed.add(template);
        }
        return new Command(parsed, templates.secrets().hide(String.join(" ", words)));
    }

    private List<String> split(Node node) {
        String text = yaml.text(node);
        if (!WORD.matcher(text).replaceAll("").isBlank()) {
            throw yaml.error(node, "a quote in the command is never closed");
        }
        List<String> words =
                WORD.matcher(text).results().map(MatchResult::group).toList();
        if (words.stream().anyMatch(SHELL_WORDS::contains)
                || (!words.isEmpty() && words.get(0).matches("\\w+=.*"))) {
            throw yaml.error(node, "no shell reads this command; set variables under 'env', or run a script");
        }
        return words.stream()
                .map(word -> QUOTED.matcher(word).replaceAll("$1$2"))
                .toList();
    }
}
