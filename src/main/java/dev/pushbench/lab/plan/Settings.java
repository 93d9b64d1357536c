package dev.pushbench.lab.plan;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.rtc.Reliability;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apiguardian.api.API;

/** One value for each setting that has any, in its standard spelling. */
public record Settings(Map<Setting, String> values) {
    /** By setting, the last text that was read. A scenario may ask once for each of millions of clients. */
    private static final Map<Setting, Parsed> LAST_NUMBERS = new ConcurrentHashMap<>();

    private record Parsed(String text, double number) {}

    public Settings {
        Map<Setting, String> ordered = new EnumMap<>(Setting.class);
        ordered.putAll(values);
        values = Collections.unmodifiableMap(ordered);
    }

    public boolean has(Setting setting) {
        return values.containsKey(setting);
    }

    public Optional<String> find(Setting setting) {
        return Optional.ofNullable(values.get(setting));
    }

    public String text(Setting setting) {
        return requireNonNull(values.get(setting), setting.key());
    }

    public boolean flag(Setting setting) {
        return "true".equals(values.get(setting));
    }

    /** A rate a second, or a share from 0 to 1. */
    public double number(Setting setting) {
        String text = text(setting);
        Parsed last = LAST_NUMBERS.get(setting);
        if (last == null || !last.text.equals(text)) {
            last = new Parsed(text, ((Syntax.Quantity) setting.syntax).unit().parse(text));
            LAST_NUMBERS.put(setting, last);
        }
        return last.number;
    }

    /** A count, or a size in bytes. */
    public int count(Setting setting) {
        return (int) number(setting);
    }

    public Duration time(Setting setting) {
        return Duration.ofNanos(Math.round(number(setting) * 1e6));
    }

    /** The parts of a setting such as {@code room-sizes}, in the order written. */
    public List<Share> shares(Setting setting) {
        return ((Shares) setting.syntax).parse(text(setting));
    }

    public Reliability channel() {
        return Reliability.valueOf(find(Setting.CHANNEL).orElse("reliable").toUpperCase(Locale.ROOT));
    }

    /** The least that any of its transports promises. */
    @API(status = INTERNAL)
    public Reliability promise() {
        return new RunSpec(this, "", 1, 1)
                .perTransport().stream()
                        .flatMap(one -> one.settings().find(Setting.TRANSPORTS).stream())
                        .map(transport -> TransportRegistry.named(transport).promise(channel()))
                        .max(Comparator.naturalOrder())
                        .orElse(channel());
    }

    public Objective objective() {
        List<Limit> limits = ObjectiveSyntax.limits(text(Setting.OBJECTIVE));
        return new Objective(
                        limits.get(0).figure().replace("max", "p100"),
                        limits.get(0).value(),
                        number(Setting.OBJECTIVE_LOSS),
                        number(Setting.OBJECTIVE_DUPLICATES),
                        number(Setting.OBJECTIVE_REORDERING),
                        limits.size() == 1 ? null : limits.subList(1, limits.size()))
                .over(promise());
    }

    public Settings with(Setting setting, String value) {
        Map<Setting, String> changed = new HashMap<>(values);
        changed.put(setting, setting.syntax.read(value));
        return new Settings(changed);
    }

    /** With the later ones in place of those that they repeat or exclude. */
    Settings overriddenBy(Settings later) {
        Map<Setting, String> merged =
                new HashMap<>(only(setting -> later.values.keySet().stream().noneMatch(setting::excludes)).values);
        merged.putAll(later.values);
        return new Settings(merged);
    }

    public Settings only(Predicate<Setting> kept) {
        Map<Setting, String> some = new HashMap<>(values);
        some.keySet().removeIf(kept.negate());
        return new Settings(some);
    }

    public Map<String, String> byKey() {
        Map<String, String> byKey = new LinkedHashMap<>();
        values.forEach((setting, value) -> byKey.put(setting.key(), value));
        return byKey;
    }

    boolean isSearch() {
        return !find(Setting.SEARCH).orElse("false").equals("false");
    }
}
