package dev.pushbench.junit;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.SettingGroup;
import dev.pushbench.lab.plan.SettingTrait;
import dev.pushbench.lab.plan.Spelling;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What clients do. It cannot be changed: each method returns a new one, so tests can share a constant.
 *
 * <p>Unless told otherwise there are 10 clients for two seconds, on each of WebSocket, SSE, long polling and polling that
 * the target has. The values have the limits of a plan's settings, and {@link Load#run} refuses any that is out of range.
 */
public final class Traffic {
    /** A test wants its answer soon, and has no use for the silent phases that a comparison of costs needs. */
    private static final Map<String, String> BRIEF =
            Map.of("warm-up", "0s", "idle", "0s", "after", "0s", "repeats", "1");

    private final Map<String, String> settings;
    private final boolean mayRefuse;

    private Traffic(Map<String, String> settings, boolean mayRefuse) {
        this.settings = Map.copyOf(settings);
        this.mayRefuse = mayRefuse;
    }

    /** One publisher, whose 20 messages a second go to every client. */
    public static Traffic broadcast() {
        return scenario("broadcast").perSecond(20);
    }

    /** One room, in which every client publishes two messages a second and hears all. */
    public static Traffic chat() {
        return scenario("chat").perSecond(2);
    }

    /** Like {@link #chat}, in rooms of so many members. */
    public static Traffic rooms(int members) {
        return scenario("rooms").perSecond(2).set("room-size", String.valueOf(members));
    }

    /** Any scenario of a plan by its name, such as {@code listen} or {@code stream}. */
    public static Traffic scenario(String name) {
        return new Traffic(BRIEF, false).set("scenario", name);
    }

    /** The runs of a plan file, such as one with a mix of groups. What is set here overrides the file. */
    public static Traffic plan(Path file) {
        return new Traffic(BRIEF, false).put(Options.PLAN, file.toAbsolutePath().toString());
    }

    /**
     * Groups of clients that share one run. The clients and the duration are set on the mix, and not on its groups.
     *
     * <pre>{@code
     * Traffic.mix(Traffic.broadcast().asGroup("prices", 0.8), Traffic.rooms(2).asGroup("support", 0.2)).clients(50)
     * }</pre>
     */
    public static Traffic mix(Group... groups) {
        Traffic mix = new Traffic(BRIEF, Stream.of(groups).anyMatch(group -> group.traffic.mayRefuse))
                .set("mix", Stream.of(groups).map(Group::yaml).collect(Collectors.joining(", ", "[", "]")));
        return Stream.of(groups).anyMatch(group -> group.traffic.settings.containsKey("objective"))
                // The groups without a limit inherit the mix's, which is therefore the longest there is.
                ? mix.set("fail-on", "objective").p99Within(Duration.ofHours(1))
                : mix;
    }

    /** Makes this a group for {@link #mix}, with its share of the clients from 0 to 1. */
    public Group asGroup(String name, double share) {
        return new Group(name, share, this);
    }

    /** A part of a {@link #mix}. */
    public static final class Group {
        private final String name;
        private final double share;
        private final Traffic traffic;

        private Group(String name, double share, Traffic traffic) {
            this.name = name;
            this.share = share;
            this.traffic = traffic;
        }

        private String yaml() {
            Map<String, String> fields = traffic.ownSettings();
            fields.put("name", name);
            fields.put("share", plain(share, 100) + "%");
            return fields.entrySet().stream()
                    .map(field -> field.getKey() + ": " + Target.quoted(field.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
    }

    /** Makes a run on each of these, all at the same time. */
    public Traffic over(Transport first, Transport... more) {
        return set(
                "transports",
                EnumSet.of(first, more).stream().map(Transport::label).collect(Collectors.joining(",")));
    }

    /** The number of clients in each run. */
    public Traffic clients(int count) {
        return set("clients", String.valueOf(count));
    }

    /** The messages a second from each publisher. */
    public Traffic perSecond(double messages) {
        return set("rate", plain(messages, 1) + "/s");
    }

    /** The size of each message. */
    public Traffic bytes(int size) {
        return set("size", size + "B");
    }

    /** How long the publishers go on. */
    public Traffic lasting(Duration time) {
        return set("duration", millis(time));
    }

    /** Fails the test too if the 99th percentile of latency is above this. Without it, latency is only reported. */
    public Traffic p99Within(Duration limit) {
        return set("objective", "p99=" + millis(limit));
    }

    /** Lets this share of the deliveries be lost, from 0 to 1. */
    public Traffic allowingLoss(double share) {
        return set("objective.loss", plain(share, 100) + "%");
    }

    /** For a service that delivers at least once. */
    public Traffic allowingDuplicates() {
        return set("objective.duplicates", "100%");
    }

    /** For a service that promises no order. */
    public Traffic allowingReordering() {
        return set("objective.reordering", "100%");
    }

    /**
     * For a test that takes the service away for a while: a publish that it did not accept is then no fault. Every
     * accepted message must still arrive, and every client must come back.
     */
    public Traffic allowingRefusedPublishes() {
        return new Traffic(settings, true);
    }

    /** Any setting of a plan, as written there: {@code set("round-trip", "80ms")}. A list makes a run of each value. */
    public Traffic set(String name, String value) {
        Setting setting = Setting.named(name)
                .orElseThrow(() -> new LabException(Spelling.quote(name) + " is not a setting"
                        + Options.advice("", name).map(advice -> "; " + advice).orElse("")));
        if (setting.group() == SettingGroup.SERVER || setting.is(SettingTrait.OWN_SERVER_ONLY)) {
            throw new LabException(setting.key() + " says which server to use, and in a test the Target does that");
        }
        if (setting == Setting.WORKERS) {
            throw new LabException("a test makes its load in its own JVM, so workers are for plans");
        }
        return put(setting.key(), value);
    }

    private Traffic put(String key, String value) {
        Map<String, String> changed = new HashMap<>(settings);
        changed.put(key, requireNonNull(value, key));
        return new Traffic(changed, mayRefuse);
    }

    Options options() {
        Map<String, String> all = new HashMap<>(settings);
        if (!all.containsKey(Options.PLAN)) {
            all.putIfAbsent("clients", "10");
            all.putIfAbsent("duration", "2s");
        }
        if (all.containsKey("objective")) {
            all.putIfAbsent("fail-on", "objective");
        }
        return new Options(all);
    }

    boolean mayRefuse() {
        return mayRefuse;
    }

    private static String plain(double number, int factor) {
        return Double.isFinite(number)
                ? BigDecimal.valueOf(number)
                        .multiply(BigDecimal.valueOf(factor))
                        .stripTrailingZeros()
                        .toPlainString()
                : String.valueOf(number);
    }

    private static String millis(Duration time) {
        return time.toMillis() + "ms";
    }

    /** Its settings, which makes a name for a parameterized test. */
    @Override
    public String toString() {
        return ownSettings().toString();
    }

    private Map<String, String> ownSettings() {
        Map<String, String> own = new TreeMap<>(settings);
        own.entrySet().removeAll(BRIEF.entrySet());
        return own;
    }
}
