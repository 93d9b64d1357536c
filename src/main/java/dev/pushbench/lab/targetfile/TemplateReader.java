package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Protocol.Source;
import dev.pushbench.lab.targetfile.Template.Encoding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads a file's templates, checks their variables, and notes the secrets and ports that they use. */
final class TemplateReader {
    private static final String ENV = "env.";
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{([^{}]*)(\\})?");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

    private static final int MOST_SAVED = 20;

    final YamlFile yaml;

    /** The names of the values that a client may have saved by the time it comes to what is being read. */
    final Set<String> saved = new TreeSet<>();

    /** The variables of the environment that the file has named so far, if they are set. */
    final Map<String, String> named = new TreeMap<>();

    private final Map<String, String> environment;
    private final Users users;
    private final Set<String> secrets = new HashSet<>();
    private final Set<String> columns = new HashSet<>();
    private final Set<String> ports = new TreeSet<>();

    private boolean saves;

    /** Where a template stands, which decides the variables it has. */
    enum Place {
        /** The server's address or process id, which are no secrets. */
        ADDRESS(List.of()),
        MONITOR(List.of()),
        COMMAND(List.of(
                Variables.SCRATCH,
                Variables.PUSHBENCH,
                Variables.CERTIFICATE,
                Variables.PRIVATE_KEY,
                Variables.SOURCE)),
        CLIENT(List.of(Variables.TOPIC, Variables.CLIENT, Variables.RUN, Variables.SEQ, Variables.UUID, Variables.NOW)),
        MESSAGE(List.of(
                Variables.TOPIC,
                Variables.CLIENT,
                Variables.RUN,
                Variables.SEQ,
                Variables.UUID,
                Variables.NOW,
                Template.MESSAGE,
                Variables.LENGTH));

        @SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
        private final List<String> names;

        Place(List<String> names) {
            this.names = names;
        }
    }

    /** Picks a variable's encoding from the text before it. */
    interface Style {
        Style PLAIN = before -> Encoding.PLAIN;
        Style FORM = before -> Encoding.URL;
        Style JSON_STRING = before -> Encoding.JSON;
        Style URL = before -> before.matches("|\\w+://[^/?]*") ? Encoding.PLAIN : Encoding.URL;
        Style FRAME = before ->
                before.replaceAll("\\\\.", "").chars().filter(c -> c == '"').count() % 2 == 1
                        ? Encoding.JSON
                        : Encoding.PLAIN;

        Encoding after(String before);
    }

    TemplateReader(YamlFile yaml, Map<String, String> environment, Users users) {
        this.yaml = yaml;
        this.environment = environment;
        this.users = users;
    }

    Template template(Node node, Place place, Style style) {
        if (!(node instanceof ScalarNode)) {
            throw yaml.error(node, "expected a single value; text that starts with { or [ needs 'single quotes'");
        }
        return template(node, yaml.text(node), place, style);
    }

    /** The text is the node's, or part of it. */
    Template template(Node node, String text, Place place, Style style) {
        if (node.getTag().equals(Tag.BINARY)) {
            throw yaml.error(node, "!!binary can stand only in 'send' and 'body', alone or in a list with text");
        }
        Secrets.namedIn(text).filter(value -> !value.contains("${")).forEach(secrets::add);
        List<Template.Piece> pieces = new ArrayList<>();
        Matcher variable = VARIABLE.matcher(text);
        int end = 0;
        while (variable.find()) {
            pieces.add(literal(text.substring(end, variable.start()), style));
            end = variable.end();
            if (variable.group(1) == null) {
                pieces.add(literal("${", style));
            } else if (variable.group(2) == null) {
                throw yaml.error(node, "a ${ has no closing }; write $${ for the characters themselves");
            } else {
                Encoding encoding = style.after(text.substring(0, variable.start()));
                pieces.add(variable(node, variable.group(1).strip(), place, encoding));
            }
        }
        pieces.add(literal(text.substring(end), style));
        pieces.removeIf(piece -> piece.text().isEmpty());
        return new Template(pieces);
    }

    /** In a form field or a JSON string, the text around the variables needs encoding too. */
    private static Template.Piece literal(String text, Style style) {
        boolean wholly = style.equals(Style.FORM) || style.equals(Style.JSON_STRING);
        return new Template.Piece(wholly ? style.after("").apply(text) : text, null);
    }

    private Template.Piece variable(Node node, String name, Place place, Encoding encoding) {
        boolean ofClient = place == Place.CLIENT || place == Place.MESSAGE;
        if (name.startsWith(ENV)) {
            return new Template.Piece(encoding.apply(fromEnvironment(node, name, place)), null);
        }
        if (name.matches("port(\\.[\\w-]+)?")) {
            ports.add(name);
        } else if (ofClient && name.startsWith(Users.PREFIX)) {
            if (users.isEmpty()) {
                throw yaml.error(node, "${" + name + "} needs a CSV file; name one with 'users'");
            }
            if (columns.add(name)) {
                secrets.addAll(users.column(name.substring(Users.PREFIX.length())));
            }
        } else if (ofClient && name.startsWith(Variables.SAVED)) {
            String own = name.substring(Variables.SAVED.length());
            if (!saved.contains(own)) {
                throw yaml.error(
                        node,
                        "no earlier step saves " + Spelling.quote(own) + "; "
                                + (saved.isEmpty() ? "add 'save' to one" : Spelling.suggest(own, saved)));
            }
        } else if (ofClient && name.matches("session\\.[\\w-]{1,64}")) {
            saves = true;
        } else if (!place.names.contains(name)) {
            List<String> known = new ArrayList<>(place.names);
            known.addAll(
                    ofClient
                            ? List.of("user.COLUMN", "saved.NAME", "session.NAME", "env.NAME", "port")
                            : List.of("env.NAME", "port"));
            throw yaml.error(node, Spelling.quote(name) + " is not a variable here; " + Spelling.suggest(name, known));
        }
        return new Template.Piece(name, encoding);
    }

    private String fromEnvironment(Node node, String reference, Place place) {
        String[] nameAndDefault = reference.substring(ENV.length()).split(":-", 2);
        String name = nameAndDefault[0];
        String value = environment.getOrDefault(name, "").strip();
        if (!value.isEmpty()) {
            named.put(name, value);
        } else {
            if (nameAndDefault.length == 1) {
                throw yaml.error(node, "the environment variable " + Spelling.quote(name) + " is not set");
            }
            value = nameAndDefault[1];
        }
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw yaml.error(node, "the environment variable " + Spelling.quote(name) + " holds a control character");
        }
        if (place != Place.ADDRESS) {
            secrets.add(value);
        }
        return value;
    }

    /** Headers, or anything else that is names with values on one line. */
    Map<String, Template> pairs(Section section, String key, Place place) {
        Map<String, Template> pairs = new LinkedHashMap<>();
        for (YamlFile.Field field : section.find(key).map(yaml::fields).orElse(List.of())) {
            String name = headerName(field.keyNode());
            String text = yaml.text(field.value()).strip();
            if (text.isEmpty() && field.value() instanceof ScalarNode scalar && scalar.isPlain()) {
                throw yaml.error(field.keyNode(), name + ": the value is missing");
            }
            if (text.chars().anyMatch(Character::isISOControl)) {
                throw yaml.error(field.value(), name + ": the value must be on one line");
            }
            noteIfSecret(name, text);
            pairs.put(name, template(field.value(), text, place, Style.PLAIN));
        }
        return pairs;
    }

    String headerName(Node node) {
        String name = yaml.text(node);
        if (!HEADER_NAME.matcher(name).matches()) {
            throw yaml.error(node, "a name here cannot hold spaces, colons or accents; write 'Name: value'");
        }
        return name;
    }

    void noteIfSecret(String name, String value) {
        if (Secrets.isTelling(name) && !value.contains("${")) {
            secrets.add(Secrets.withoutScheme(value));
        }
    }

    Protocol.Route route(Section section, Place place) {
        Node node = section.get("url");
        String text = yaml.text(node).strip();
        if (text.matches("(?s)\\w+://.*") && !text.matches("(?is)(http|ws)s?://[^/?@]+([/?].*)?")) {
            throw yaml.error(node, "url: write a path, or an http, https, ws or wss address with no user in it");
        }
        return new Protocol.Route(template(node, text, place, Style.URL), pairs(section, "headers", place));
    }

    /** What a section's {@code save} reads, by name. Templates that are read after it may use these. */
    Map<String, Source> save(Section section, List<String> kinds) {
        Map<String, Source> sources = new LinkedHashMap<>();
        for (YamlFile.Field field : section.find("save").map(yaml::fields).orElse(List.of())) {
            if (!field.key().matches("[\\w-]{1,64}")) {
                throw yaml.error(field.keyNode(), "save: a name may have 64 letters, digits, - and _");
            }
            if (sources.size() == MOST_SAVED) {
                throw yaml.error(field.keyNode(), "save: a step may save " + MOST_SAVED + " values");
            }
            sources.put(
                    field.key(), new SourceReader(this).read(new Section(yaml, field.value(), kinds), kinds, "value"));
            saves = true;
        }
        saved.addAll(sources.keySet());
        return Collections.unmodifiableMap(sources);
    }

    /** Those that the file has shown so far. */
    Secrets secrets() {
        return new Secrets(secrets, false);
    }

    /** Once all of the file has been read. */
    Secrets allSecrets() {
        return new Secrets(secrets, saves);
    }

    Set<String> ports() {
        return Set.copyOf(ports);
    }
}
