package dev.pushbench.lab.plan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what a {@link Setting} says of itself. */
final class SettingDeclaration {
    final SettingGroup group;
    final Syntax syntax;
    final String help;
    final Set<SettingTrait> traits = EnumSet.noneOf(SettingTrait.class);
    final List<Setting> replaced = new ArrayList<>();
    final List<String> aliases = new ArrayList<>();
    final List<String> optionAliases = new ArrayList<>();
    final List<String> synonyms = new ArrayList<>();

    @Nullable
    String defaultValue;

    @Nullable
    Setting parent;

    SettingDeclaration(SettingGroup group, Syntax syntax, String help) {
        this.group = group;
        this.syntax = syntax;
        this.help = help;
    }

    SettingDeclaration byDefault(String value) {
        defaultValue = value;
        return this;
    }

    SettingDeclaration traits(SettingTrait... more) {
        traits.addAll(List.of(more));
        return this;
    }

    /** It means something only beside the other setting. */
    SettingDeclaration detailOf(Setting other) {
        parent = other;
        return this;
    }

    /** It says in another way what these say, so the one that is set last holds. */
    SettingDeclaration insteadOf(Setting... others) {
        replaced.addAll(List.of(others));
        return this;
    }

    /** Another key for it, in a plan file and under Maven. */
    SettingDeclaration alias(String key) {
        aliases.add(key);
        return this;
    }

    /** An alias that the command takes too, and lists in its help. */
    SettingDeclaration optionAlias(String key) {
        optionAliases.add(key);
        return alias(key);
    }

    /** What other tools call it. These are refused, with a pointer to its key. */
    SettingDeclaration synonyms(String... names) {
        synonyms.addAll(List.of(names));
        return this;
    }
}
