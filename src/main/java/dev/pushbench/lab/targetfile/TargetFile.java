package dev.pushbench.lab.targetfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Digest;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.plan.TextFile;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import dev.pushbench.lab.targetfile.TemplateReader.Style;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Reads target files. An error names the file, the line and the cause, and quotes no value. */
public final class TargetFile {
    private static final int MOST_KILOBYTES = 256;
    private static final String SERVLET_PROTOCOL = "pushbench-servlet";
    private static final List<String> KEYS = Stream.of(
                    List.of(
                            "url",
                            "version",
                            "history",
                            "headers",
                            "users",
                            "certificates",
                            "redirect-hosts",
                            "before",
                            "protocol"),
                    ProtocolReader.KEYS,
                    DeploymentReader.KEYS)
            .flatMap(List::stream)
            .toList();
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:http|ws)s?://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?(?:/[^?#\\s]*)?");

    private static final String URL_FORM =
            "url: write it as http://host:port or https://host, with no user and no query";

    private static final Map<Boolean, Protocol> OWN_PROTOCOLS = new ConcurrentHashMap<>();

    private TargetFile() {}

    public static Target read(Path file, Map<String, String> environment) {
        return read(file, environment, null);
    }

    /** With an address, the server is running there, so the file's {@code url} and its commands are not used. */
    @API(status = INTERNAL)
    public static Target read(Path file, Map<String, String> environment, @Nullable URI address) {
        String text = TextFile.read(file, MOST_KILOBYTES);
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        return read(TargetNames.nameOf(file.toString()), file.toString(), text, folder, environment, address);
    }

    /** The same for a target file's text, whose paths start at the working folder. */
    @API(status = INTERNAL)
    public static Target parse(String name, String text, Map<String, String> environment, @Nullable URI address) {
        if (text.length() > MOST_KILOBYTES * 1024) {
            throw new LabException(name + ": a target's description can have " + MOST_KILOBYTES + " kB");
        }
        return read(name, name, text, Path.of("").toAbsolutePath(), environment, address);
    }

    /** Checks a server's address. */
    @API(status = INTERNAL)
    public static URI address(String url) {
        try {
            if (hostOf(url).isPresent()) {
                return new URI(url.strip());
            }
        } catch (URISyntaxException e) {
            // The advice is the same.
        }
        throw new LabException(URL_FORM);
    }

    /** pushbench's own server at an address. */
    public static Target own(URI url, @Nullable String token) {
        return own(url, token, false);
    }

    /** With {@code servlet}, it is taken to have that engine's transports. */
    public static Target own(URI url, @Nullable String token, boolean servlet) {
        String headers = token == null ? "{}" : "{Authorization: 'Bearer ${env.TOKEN}'}";
        String text = """
                url: ${env.URL}
                protocol: %s
                headers: %s
                prometheus: {url: /actuator/prometheus, headers: %s}
                """.formatted(servlet ? SERVLET_PROTOCOL : TargetNames.OWN, headers, headers);
        Map<String, String> environment = Map.of("URL", url.toString(), "TOKEN", token == null ? "" : token);
        return read(TargetNames.OWN, "url", text, Path.of(""), environment, null);
    }

    private static Target read(
            String name,
            String origin,
            String text,
            Path folder,
            Map<String, String> environment,
            @Nullable URI address) {
        YamlFile yaml = new YamlFile(origin, text);
        return read(name, text, yaml, environment, address, new Surroundings() {
            @Override
            public Path file(Node node) {
                return existing(yaml, node, folder);
            }

            @Override
            public Users users(Path file) {
                return Users.read(file);
            }

            @Override
            public Deployment deployment(TemplateReader templates, Section top) {
                Deployment deployment = new DeploymentReader(templates, folder).read(top);
                return address != null && deployment.starts() ? Deployment.none(folder) : deployment;
            }
        });
    }

    /** What a target file refers to beyond its own text. */
    interface Surroundings {
        Path file(Node node);

        Users users(Path file);

        Deployment deployment(TemplateReader templates, Section top);
    }

    static Target read(
            String name,
            String text,
            YamlFile yaml,
            Map<String, String> environment,
            @Nullable URI address,
            Surroundings surroundings) {
        Section top = new Section(yaml, yaml.root(), KEYS);
        Path usersFile = top.read("users", surroundings::file);
        Users users = usersFile == null ? Users.NONE : surroundings.users(usersFile);
        TemplateReader templates = new TemplateReader(yaml, environment, users);
        Template url = address == null
                ? templates.template(top.get("url"), Place.ADDRESS, Style.PLAIN)
                : Template.literal(address.toString());
        Template host = Template.literal(
                hostOf(url.render(port -> "1")).orElseThrow(() -> yaml.error(top.get("url"), URL_FORM)));
        BeforeReader.Opening opening = new BeforeReader(templates).read(top);
        Set<String> savedBefore = Set.copyOf(templates.saved);
        Protocol protocol =
                top.has("protocol") ? namedProtocol(yaml, top) : new ProtocolReader(templates, host).read(top);
        Map<String, String> ofClients = new TreeMap<>(templates.named);
        templates.named.clear();
        Deployment deployment = surroundings.deployment(templates, top);
        Map<String, String> ofServer = Map.copyOf(templates.named);
        templates.named.clear();
        // A socket's frames give no values to a request for a stream.
        templates.saved.retainAll(savedBefore);
        StreamRoute stream = new StreamReader(templates).read(top, deployment);
        Set<String> redirectHosts = Set.copyOf(top.list("redirect-hosts", node -> hostName(templates, node)));
        ofClients.putAll(templates.named);
        Map<String, String> all = new TreeMap<>(ofServer);
        all.putAll(ofClients);
        return new Target(
                name,
                Digest.of(text),
                top.line("version"),
                top.line("history"),
                url,
                opening.headers(),
                top.read("certificates", surroundings::file),
                protocol.with(stream),
                deployment,
                users,
                templates.allSecrets(),
                redirectHosts,
                opening.steps(),
                new Target.Origin(text, ofClients, all, usersFile));
    }

    private static String hostName(TemplateReader templates, Node node) {
        String name = templates
                .template(node, Place.ADDRESS, Style.PLAIN)
                .render(port -> ":")
                .strip();
        if (!name.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]")) {
            throw templates.yaml.error(
                    node, "redirect-hosts: write each as a host's name alone, with no scheme or port");
        }
        return name.replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
    }

    /** Empty if it is no server's address. */
    private static Optional<String> hostOf(String url) {
        Matcher address = ADDRESS.matcher(url.strip());
        return address.matches() && (address.group(2) == null || Integer.parseInt(address.group(2)) <= 65_535)
                ? Optional.of(address.group(1))
                : Optional.empty();
    }

    private static Protocol namedProtocol(YamlFile yaml, Section top) {
        boolean servlet = SERVLET_PROTOCOL.equals(top.line("protocol"));
        if (!servlet && !TargetNames.OWN.equals(top.line("protocol"))) {
            throw yaml.error(
                    top.get("protocol"), "protocol: use 'pushbench' or 'pushbench-servlet'; STOMP goes under 'ws'");
        }
        ProtocolReader.KEYS.forEach(key -> top.oneOf("protocol", key));
        return ownProtocol(servlet);
    }

    /** How clients talk to pushbench's own server, with its servlet engine or with any other. */
    @API(status = INTERNAL)
    public static Protocol ownProtocol(boolean servlet) {
        return OWN_PROTOCOLS.computeIfAbsent(servlet, TargetFile::readOwnProtocol);
    }

    @API(status = INTERNAL)
    public static boolean isOwn(Protocol protocol) {
        return Stream.of(false, true)
                .anyMatch(servlet -> ownProtocol(servlet).routes().equals(protocol.routes()));
    }

    private static Protocol readOwnProtocol(boolean servlet) {
        String text = resource("pushbench.yaml") + (servlet ? resource("pushbench-servlet.yaml") : "");
        YamlFile own = new YamlFile("pushbench.yaml", text);
        return new ProtocolReader(new TemplateReader(own, Map.of(), Users.NONE), Template.literal(""))
                .read(new Section(own, own.root(), ProtocolReader.OWN_KEYS));
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(TargetFile.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path existing(YamlFile yaml, Node node, Path folder) {
        Path file = path(yaml, node, folder, yaml.text(node));
        if (!Files.isRegularFile(file)) {
            throw yaml.error(node, "there is no file " + file);
        }
        return file;
    }

    /** A file that a target names, from the target's own folder. */
    static Path path(YamlFile yaml, Node node, Path folder, String text) {
        try {
            return text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), text.substring(2))
                    : folder.resolve(text.strip());
        } catch (InvalidPathException e) {
            throw yaml.error(node, "this is not a file's name: " + e.getReason());
        }
    }
}
