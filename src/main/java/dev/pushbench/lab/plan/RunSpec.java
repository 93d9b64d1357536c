package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.rtc.Reliability;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * All that one run needs to know.
 *
 * @param variant the swept settings that set it apart, other than clients and contender
 * @param repeat counts from 1
 * @param attempt counts from 1; a search tries a near miss again
 */
public record RunSpec(Settings settings, String variant, int repeat, int attempt) {
    /** @deprecated It fails for a scenario that an extension registers. Read {@link Setting#SCENARIO} instead. */
    @Deprecated
    public Scenario scenario() {
        return constant(Scenario.class, Setting.SCENARIO);
    }

    @API(status = INTERNAL)
    public ScenarioTraits scenarioTraits() {
        return ScenarioRegistry.named(scenarioName());
    }

    public String scenarioName() {
        return settings.text(Setting.SCENARIO);
    }

    /** Where the run has several, the first. */
    public TransportTraits transportTraits() {
        return TransportRegistry.named(settings.find(Setting.TRANSPORTS)
                .orElseGet(() -> perTransport().get(0).transportName()));
    }

    /** What results call its transport: the one of {@code transports}, or else all that it has, as in {@code ws+sse}. */
    public String transportName() {
        return settings.find(Setting.TRANSPORTS)
                .orElseGet(() -> perTransport().stream()
                        .map(RunSpec::transportName)
                        .distinct()
                        .collect(Collectors.joining("+")));
    }

    public boolean isMix() {
        return settings.has(Setting.MIX);
    }

    /** Whether its result has groups: those of its mix, or else its transports. */
    public boolean reportsGroups() {
        return isMix() || settings.has(Setting.TRANSPORT_MIX);
    }

    /** The groups of its mix. Any other run is a group by itself, with no name. */
    public List<GroupSpec> groups() {
        return isMix() ? Mix.of(settings.text(Setting.MIX)).groups(this) : List.of(new GroupSpec("", this));
    }

    /** Each group as it would be with all its clients on one of its transports, for asking what the run needs. */
    public List<RunSpec> perTransport() {
        if (isMix()) {
            return groups().stream()
                    .flatMap(group -> group.spec().perTransport().stream())
                    .toList();
        }
        if (!settings.has(Setting.TRANSPORT_MIX)) {
            return List.of(this);
        }
        return settings.shares(Setting.TRANSPORT_MIX).stream()
                .map(share -> new RunSpec(
                        settings.overriddenBy(new Settings(Map.of(Setting.TRANSPORTS, share.value()))),
                        variant,
                        repeat,
                        attempt))
                .toList();
    }

    /** @deprecated It knows only the built-in transports. Use {@link #transportTraits}. */
    @Deprecated
    public Transport transport() {
        return constant(Transport.class, Setting.TRANSPORTS);
    }

    /** Only in the gateway scenario. */
    public GatewayMode gateway() {
        return constant(GatewayMode.class, Setting.GATEWAY);
    }

    /** Whether the process under test is a gateway, and not the service. */
    public boolean hasGateway() {
        return settings.has(Setting.GATEWAY) && gateway() != GatewayMode.DIRECT;
    }

    private <E extends Enum<E>> E constant(Class<E> type, Setting setting) {
        return Enum.valueOf(
                type, settings.text(setting).toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public String target() {
        return settings.has(Setting.URL) ? TargetNames.EXTERNAL : TargetNames.nameOf(settings.text(Setting.TARGETS));
    }

    public int clients() {
        return settings.count(Setting.CLIENTS);
    }

    public boolean isSearch() {
        return settings.isSearch();
    }

    /** The most clients that its search tries. */
    public int searchLimit() {
        return Integer.parseInt(settings.text(Setting.SEARCH).replaceFirst(".*\\.", ""));
    }

    /** The same in every repeat. */
    public String title() {
        String engine = settings.find(Setting.ENGINES)
                .filter(name -> !name.equals(Setting.ENGINES.defaultValue()))
                .orElse("");
        String target = settings.text(Setting.TARGETS).equals(TargetNames.OWN) ? "" : target() + "/";
        return Stream.of(scenarioName(), target + transportName(), engine, "x" + clients(), variant)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }

    public String id() {
        return title() + " #" + repeat + (attempt == 1 ? "" : "." + attempt);
    }

    /** Runs whose server settings are equal can share a server. */
    public Settings serverSettings() {
        return settings.only(setting -> setting.is(SettingTrait.NEEDS_NEW_SERVER));
    }

    /** As its result has them. There {@code channel} also says what a transport with no choice of it promises. */
    public Map<String, String> ownSettings() {
        Settings own = settings.only(Setting::isSwept);
        Reliability promise = settings.promise();
        return (promise == settings.channel() ? own : own.with(Setting.CHANNEL, Spelling.label(promise))).byKey();
    }

    /** The sizes of the waves in which clients arrive; empty if they come at the connect rate. */
    public List<Integer> waves() {
        List<Integer> waves = new ArrayList<>();
        if (!settings.has(Setting.WAVE)) {
            return waves;
        }
        int first = settings.count(Setting.WAVE);
        int growth = settings.count(Setting.WAVE_GROWTH);
        if (growth > 0) {
            for (int wave = Math.min(first, clients()); wave <= clients(); wave += growth) {
                waves.add(wave);
            }
        } else {
            for (int left = clients(); left > 0; left -= first) {
                waves.add(Math.min(first, left));
            }
        }
        return waves;
    }

    /** Clients that subscribe; with growing waves, those of all waves. */
    public int subscribers() {
        List<Integer> waves = waves();
        return waves.isEmpty()
                ? clients()
                : waves.stream().mapToInt(Integer::intValue).sum();
    }

    /** The time from the first client's arrival to the last one's. */
    public Duration arrivalTime() {
        return settings.has(Setting.WAVE)
                ? settings.time(Setting.WAVE_EVERY).multipliedBy(Math.max(0, waves().size() - 1))
                : Duration.ofNanos(Math.round(clients() * 1e9 / settings.number(Setting.CONNECT_RATE)));
    }

    public Duration loadTime() {
        Duration duration = settings.time(Setting.DURATION);
        return scenarioTraits().arrivesUnderLoad() ? duration.plus(arrivalTime()) : duration;
    }

    /** The first part of the load, whose messages are not timed. */
    public Duration leadIn() {
        return settings.has(Setting.LEAD_IN) ? settings.time(Setting.LEAD_IN) : Duration.ZERO;
    }

    /** The time the run takes if the server keeps up. */
    public Duration expectedTime() {
        return arrivalTime()
                .plus(settings.time(Setting.IDLE))
                .plus(settings.time(Setting.DURATION))
                .plus(settings.time(Setting.AFTER))
                .plusSeconds(2);
    }

    /** The most messages that any one publisher sends. */
    public long messagesEach() {
        if (isMix()) {
            return ofGroups(RunSpec::messagesEach).max().orElseThrow();
        }
        int burst = Spacing.burst(settings);
        return settings.has(Setting.RATE)
                ? burst
                        * (long) Math.ceil(
                                settings.number(Setting.RATE) * settings.number(Setting.DURATION) / 1000 / burst - 1e-6)
                : 1;
    }

    private LongStream ofGroups(ToLongFunction<RunSpec> figure) {
        return groups().stream().map(GroupSpec::spec).mapToLong(figure);
    }

    /** How many clients hold each place in turn, on average. Not for a mix. */
    public double turnover() {
        return settings.has(Setting.STAY) ? 1 + settings.number(Setting.DURATION) / settings.number(Setting.STAY) : 1;
    }

    /** It reads the file. */
    public Optional<MessageTemplate> template() {
        return settings.find(Setting.TEMPLATE)
                .map(file -> MessageTemplate.read(Options.path(Setting.TEMPLATE.key(), file)));
    }

    /** The sizes of {@code size-mix} in bytes, with the share of each; empty without it. */
    public SortedMap<Integer, Double> sizes() {
        SortedMap<Integer, Double> sizes = new TreeMap<>();
        if (settings.has(Setting.SIZE_MIX)) {
            settings.shares(Setting.SIZE_MIX)
                    .forEach(share -> sizes.put((int) Unit.SIZE.parse(share.value()), share.part()));
        }
        return sizes;
    }

    public boolean sendsJson() {
        return settings.find(Setting.PAYLOAD).orElse("").equals("json");
    }

    public Wiring wiring() {
        return Wiring.of(settings);
    }

    public Optional<Path> certificates() {
        return settings.find(Setting.CERTIFICATES).map(file -> Options.path(Setting.CERTIFICATES.key(), file));
    }

    public int growBy() {
        return settings.has(Setting.GROW_BY) ? settings.count(Setting.GROW_BY) : 0;
    }

    /** Its size in bytes, or the smallest of several; 0 if the lab sends none. */
    public int firstMessage() {
        if (isMix()) {
            return (int) ofGroups(RunSpec::firstMessage).min().orElseThrow();
        }
        if (settings.has(Setting.SIZE_MIX)) {
            return sizes().firstKey();
        }
        return template()
                .map(MessageTemplate::size)
                .orElseGet(() -> settings.has(Setting.SIZE) ? settings.count(Setting.SIZE) : 0);
    }

    public long largestMessage() {
        if (isMix()) {
            return ofGroups(RunSpec::largestMessage).max().orElseThrow();
        }
        return settings.has(Setting.SIZE_MIX)
                ? sizes().lastKey()
                : firstMessage() + Math.max(0, messagesEach() - 1) * growBy();
    }

    /** How many subscribers each message reaches. */
    public long audience() {
        return scale().audience();
    }

    public long messages() {
        return isMix() ? ofGroups(RunSpec::messages).sum() : scale().publishers() * messagesEach();
    }

    /** As {@link #sockets}, but at most {@link Integer#MAX_VALUE}. */
    public int connections() {
        return (int) Math.min(Integer.MAX_VALUE, sockets());
    }

    /** The most sockets that the clients hold at once. */
    public long sockets() {
        return scale().sockets();
    }

    @API(status = INTERNAL)
    public ScenarioTraits.Scale scale() {
        return isMix()
                ? scenarioTraits().scale(this)
                : perTransport().stream()
                        .map(scenarioTraits()::scale)
                        .max(Comparator.comparingLong(ScenarioTraits.Scale::sockets))
                        .orElseThrow();
    }

    public RunSpec with(Setting setting, String value) {
        return new RunSpec(settings.with(setting, value), variant, repeat, attempt);
    }

    public RunSpec at(int repeat, int attempt) {
        return new RunSpec(settings, variant, repeat, attempt);
    }
}
