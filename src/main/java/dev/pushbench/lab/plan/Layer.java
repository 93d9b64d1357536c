package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Settings from one source, such as a plan file or the options. A later layer overrides an earlier one. */
final class Layer {
    private final Map<Setting, Entry> entries = new EnumMap<>(Setting.class);

    /** Values in their standard spelling, and where they were written. */
    record Entry(List<String> values, String origin) {
        LabException error(String cause) {
            return new LabException(origin + ": " + cause);
        }
    }

    /** Settings that are part of the program. */
    static Layer of(Map<Setting, String> values) {
        Layer layer = new Layer();
        values.forEach((setting, text) -> layer.set(setting, setting.key(), () -> Sweep.ofScalar(setting, text)));
        return layer;
    }

    /** Reads a setting's values, naming the origin in any error. Returns how many there were, repeated ones too. */
    int set(Setting setting, String origin, Supplier<List<String>> reader) {
        if (entries.containsKey(setting)) {
            throw new LabException(origin + ": '" + setting.key() + "' is set twice");
        }
        for (Setting other : entries.keySet()) {
            if (other.excludes(setting)) {
                throw new LabException(origin + ": it cannot go with '" + other.key() + "'; leave out one of them");
            }
        }
        List<String> values = from(origin, reader);
        entries.put(setting, new Entry(values.stream().distinct().toList(), origin));
        return values.size();
    }

    /** An objective in one line may hold allowances such as {@code loss=1%}, which are settings of their own. */
    void setObjective(String origin, String text) {
        List<ObjectiveSyntax.Term> terms = from(origin, () -> ObjectiveSyntax.Term.listed(Sweep.checked(text)));
        List<String> limits = new ArrayList<>();
        for (ObjectiveSyntax.Term term : terms) {
            Setting.named("objective." + term.name())
                    .ifPresentOrElse(
                            allowance -> set(allowance, origin, () -> Sweep.ofScalar(allowance, term.amount())),
                            () -> limits.add(term.toString()));
        }
        if (!limits.isEmpty()) {
            set(Setting.OBJECTIVE, origin, () -> Sweep.ofScalar(Setting.OBJECTIVE, String.join(", ", limits)));
        }
    }

    private static <T> T from(String origin, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (LabException e) {
            throw new LabException(origin + ": " + e.getMessage(), e);
        }
    }

    Layer overriddenBy(Layer later) {
        Layer merged = new Layer();
        merged.entries.putAll(entries);
        if (later.entries.containsKey(Setting.CLIENTS)) {
            // Asking for certain clients calls off an earlier layer's search.
            merged.entries.remove(Setting.SEARCH);
        }
        if (later.entries.containsKey(Setting.URL)) {
            // And naming a running server calls off its other targets.
            merged.entries.computeIfPresent(
                    Setting.TARGETS, (setting, targets) -> new Entry(List.of(TargetNames.OWN), targets.origin));
        }
        merged.entries
                .keySet()
                .removeIf(setting -> later.entries.keySet().stream().anyMatch(setting::excludes));
        merged.entries.putAll(later.entries);
        return merged;
    }

    /** The same settings, with the files that they name taken from the plan file's folder. */
    Layer besides(Path planFile) {
        Layer moved = new Layer();
        entries.forEach((setting, entry) -> moved.entries.put(
                setting,
                new Entry(
                        entry.values.stream()
                                .map(value -> besides(planFile, setting, value))
                                .toList(),
                        entry.origin)));
        return moved;
    }

    static String besides(Path planFile, Setting setting, String value) {
        if (setting == Setting.MIX) {
            return Mix.of(value).besides(planFile).text();
        }
        boolean isFile = setting.syntax instanceof Syntax.TargetName
                ? TargetNames.isFile(value) && planFile.getParent() != null
                : setting.is(SettingTrait.PATH);
        return isFile
                ? planFile.resolveSibling(Options.path(setting.key(), value)).toString()
                : value;
    }

    Layer only(Predicate<Setting> kept) {
        Layer some = new Layer();
        some.entries.putAll(entries);
        some.entries.keySet().removeIf(kept.negate());
        return some;
    }

    Map<Setting, Entry> entries() {
        return Collections.unmodifiableMap(entries);
    }
}
