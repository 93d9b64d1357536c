package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.BeforeStep.Scope;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.Node;

/** Reads a file's {@code before} steps, and then its own headers, which may use what the steps save. */
final class BeforeReader {
    private static final int MOST_STEPS = 20;
    private static final int LONGEST_PATH = 60;
    private static final List<String> KEYS = Stream.concat(
                    ProtocolReader.HTTP_KEYS.stream(), Stream.of("save", "once", "shared"))
            .toList();

    private final TemplateReader templates;
    private final YamlFile yaml;
    private final BodyReader bodies;

    /** The variables saved so far, and whether each is the same for all clients. */
    private final Map<String, Boolean> saved = new HashMap<>();

    record Opening(List<BeforeStep> steps, Map<String, Template> headers) {}

    private record Draft(Section section, Protocol.Request request, Map<String, Protocol.Source> save) {}

    BeforeReader(TemplateReader templates) {
        this.templates = templates;
        this.yaml = templates.yaml;
        this.bodies = new BodyReader(templates);
    }

    Opening read(Section top) {
        if (top.list("before", node -> node).size() > MOST_STEPS) {
            throw yaml.error(top.get("before"), "before: a file may have " + MOST_STEPS + " steps");
        }
        List<Draft> drafts = top.list("before", this::draft);
        Map<String, Template> headers = templates.pairs(top, "headers", Place.CLIENT);
        List<BeforeStep> steps = new ArrayList<>();
        for (Draft draft : drafts) {
            steps.add(step(steps.size() + 1, draft, headers));
        }
        return new Opening(List.copyOf(steps), headers);
    }

    private Draft draft(Node node) {
        Section section = new Section(yaml, node, KEYS);
        Protocol.Request request = bodies.request(section, Place.CLIENT);
        return new Draft(section, request, templates.save(section, SourceReader.KEYS));
    }

    private BeforeStep step(int number, Draft draft, Map<String, Template> headers) {
        Section section = draft.section;
        Scope scope = isSet(section, "shared") ? Scope.RUN : isSet(section, "once") ? Scope.CLIENT : Scope.CONNECTION;
        draft.request
                .templates()
                .flatMap(template -> unavailable(template, scope))
                .findFirst()
                .ifPresent(name -> {
                    throw yaml.error(
                            section.get("shared"),
                            "shared: one request serves all clients, so it cannot use ${" + name
                                    + "}, which is one client's");
                });
        Set<String> usable = headers.entrySet().stream()
                .filter(header ->
                        unavailable(header.getValue(), scope).findAny().isEmpty())
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
        draft.save.keySet().forEach(name -> saved.put(Variables.SAVED + name, scope == Scope.RUN));
        return new BeforeStep(
                number + " (" + draft.request.method() + " " + path(section) + ")",
                draft.request,
                usable,
                Acceptance.read(section, yaml),
                section.read("idempotency-header", templates::headerName),
                draft.save,
                scope);
    }

    private boolean isSet(Section section, String key) {
        return section.find(key).map(yaml::flag).orElse(false);
    }

    private Stream<String> unavailable(Template template, Scope scope) {
        return template.variables()
                .filter(name -> name.startsWith(Variables.SAVED)
                        ? !saved.containsKey(name) || (scope == Scope.RUN && !saved.get(name))
                        : scope == Scope.RUN
                                && (name.startsWith(Users.PREFIX)
                                        || name.startsWith(Variables.SESSION)
                                        || List.of(Variables.TOPIC, Variables.CLIENT, Variables.SEQ)
                                                .contains(name)));
    }

    private String path(Section section) {
        String path =
                templates.secrets().hide(requireNonNull(section.line("url")).split("\\?", 2)[0]);
        return path.length() > LONGEST_PATH ? path.substring(0, LONGEST_PATH) + "..." : path;
    }
}
