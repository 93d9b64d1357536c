package dev.pushbench.gatling;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.experiment.OpenExperiment;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.shard.OpenUser;
import io.gatling.javaapi.core.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Describes a server, and how the clients of a simulation reach it. With neither a {@link #url} nor a {@link #target} it
 * is pushbench's own, which the simulation starts. Each method changes this builder and returns it.
 */
public final class PushProtocolBuilder {
    private static final String USUAL_NAME = "push";
    private static final Duration LONGEST_JOINING = Duration.ofHours(1);

    /** No name that a target file can use has a space. */
    private static final String HEADER = "header ";

    private final Map<Setting, String> settings = new EnumMap<>(Setting.class);
    private final Map<String, Function<Session, String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String name = USUAL_NAME;
    private Duration joining = Duration.ofSeconds(1);
    private @Nullable Path out;

    PushProtocolBuilder() {}

    /** A target file, or in pushbench's checkout the name of a shipped target. */
    public PushProtocolBuilder target(String file) {
        return set(Setting.TARGETS.key(), file);
    }

    /** Where the target file's server is, in place of that file's {@code url}. With no target, a running pushbench. */
    public PushProtocolBuilder url(String url) {
        return set(Setting.URL.key(), url);
    }

    /** How clients receive, such as {@code ws}, {@code sse} or {@code long-poll}. It is {@code ws} if not set. */
    public PushProtocolBuilder transport(String transport) {
        return set(Setting.TRANSPORTS.key(), transport);
    }

    /** A setting as a plan writes it, such as {@code set("size", "2kB")}. The scenarios decide on the traffic. */
    public PushProtocolBuilder set(String key, String value) {
        Setting setting = OpenExperiment.SETTINGS.stream()
                .filter(known -> known.optionNames().contains(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(Spelling.quote(key) + " is no setting of a simulation; "
                        + Spelling.suggest(
                                key,
                                OpenExperiment.SETTINGS.stream()
                                        .map(Setting::key)
                                        .toList())));
        settings.put(setting, requireNonNull(value, key));
        return this;
    }

    /** A header for every request of a client. The value may use Gatling's expressions, as in {@code Bearer #{token}}. */
    public PushProtocolBuilder header(String header, String value) {
        return header(header, GatlingSession.expression(value));
    }

    /** As {@link #header(String, String)}. */
    public PushProtocolBuilder header(String header, Function<Session, String> value) {
        if (!header.matches("[\\w!#$%&'*+.^`|~-]+")) {
            throw new IllegalArgumentException("a header's name cannot be empty, or hold spaces, colons or accents");
        }
        headers.put(header, value);
        return this;
    }

    /**
     * How long the server may take to start a subscription after the client has connected; a second if not set. Until then,
     * or until its first message if that is sooner, a subscriber is owed nothing.
     */
    public PushProtocolBuilder subscribesWithin(Duration time) {
        if (time.isNegative() || time.compareTo(LONGEST_JOINING) > 0) {
            throw new IllegalArgumentException("subscribesWithin(" + time + "): use from zero to an hour");
        }
        joining = time;
        return this;
    }

    /** What its entries in Gatling's report begin with; {@code push} if not set. Two protocols need two names. */
    public PushProtocolBuilder name(String name) {
        if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N} ._-]{0,63}")) {
            throw new IllegalArgumentException("name: use up to 64 letters, digits, spaces, dots, - and _");
        }
        this.name = name;
        return this;
    }

    /** The folder of the result and the report; under {@code target/pushbench} if not set. */
    public PushProtocolBuilder out(Path folder) {
        out = folder;
        return this;
    }

    /** Lets system properties such as {@code -Durl}, {@code -Dtransport} and {@code -Dout} override what is set so far. */
    public PushProtocolBuilder systemProperties() {
        OpenExperiment.SETTINGS.stream()
                .flatMap(setting -> setting.optionNames().stream())
                .forEach(key -> property(key).ifPresent(value -> set(key, value)));
        property("transport").ifPresent(this::transport);
        property(Options.OUT)
                .flatMap(folder -> new Options(Map.of(Options.OUT, folder)).out())
                .ifPresent(this::out);
        return this;
    }

    private static Optional<String> property(String key) {
        return Optional.ofNullable(System.getProperty(key)).map(MavenProperties::asTyped);
    }

    /** The server is not looked for until the simulation's {@code before} has run. */
    public PushProtocol build() {
        PushProtocolBuilder copy = new PushProtocolBuilder();
        copy.settings.putAll(settings);
        copy.headers.putAll(headers);
        copy.name = name;
        copy.joining = joining;
        copy.out = out;
        return new PushProtocol(copy, name);
    }

    OpenExperiment.Request request(Optional<String> simulationClass) {
        String title = simulationClass.orElse("simulation").replaceAll(".*[.$]", "")
                + (name.equals(USUAL_NAME) ? "" : "-" + name);
        Map<String, String> variables = new TreeMap<>();
        headers.keySet().forEach(header -> variables.put(header, HEADER + header));
        return new OpenExperiment.Request(
                title,
                "mvn gatling:test"
                        + simulationClass
                                .map(type -> " -Dgatling.simulationClass=" + type)
                                .orElse(""),
                out == null ? Path.of("target", "pushbench", title) : out,
                settings,
                variables,
                joining);
    }

    OpenUser.Credentials credentials(Session session) {
        Map<String, String> values = new HashMap<>();
        headers.forEach((header, value) -> values.put(HEADER + header, value.apply(session)));
        return new OpenUser.Credentials(
                variable -> values.containsKey(variable)
                        ? values.get(variable)
                        : session.contains(variable) ? session.getString(variable) : null,
                GatlingSession.cookies(session));
    }
}
