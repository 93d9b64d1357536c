package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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

    public TransportTraits transportTraits() {
        return TransportRegistry.named(settings.text(Setting.TRANSPORTS));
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
        return Stream.of(scenarioName(), target + transportTraits().name(), engine, "x" + clients(), variant)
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

    public Map<String, String> ownSettings() {
        return settings.only(Setting::isSwept).byKey();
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
        return settings.has(Setting.RATE)
                ? (long) Math.ceil(settings.number(Setting.RATE) * settings.number(Setting.DURATION) / 1000 - 1e-6)
                : 1;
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

    /** Its size in bytes; 0 if the lab sends none. */
    @API(status = INTERNAL)
    public int firstMessage() {
        return settings.has(Setting.SIZE) ? settings.count(Setting.SIZE) : 0;
    }

    public long largestMessage() {
        return firstMessage() + Math.max(0, messagesEach() - 1) * growBy();
    }

    /** How many subscribers each message reaches. */
    public long audience() {
        return scale().audience();
    }

    public long messages() {
        return scale().publishers() * messagesEach();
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
        return scenarioTraits().scale(this);
    }

    public RunSpec with(Setting setting, String value) {
        return new RunSpec(settings.with(setting, value), variant, repeat, attempt);
    }

    public RunSpec at(int repeat, int attempt) {
        return new RunSpec(settings, variant, repeat, attempt);
    }
}
