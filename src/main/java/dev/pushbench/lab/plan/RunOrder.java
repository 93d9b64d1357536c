package dev.pushbench.lab.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The order of the runs in a repeat. Each repeat starts one value further along in everything that a report compares, so
 * that drift and position favour none. Runs that can share a server stay together.
 */
final class RunOrder {
    /** Something that sets runs apart, and whether its values take turns. */
    private record Factor(Function<RunSpec, Object> value, boolean rotates) {}

    // Sizes keep their order: a process rarely gives memory back, so a large run would show in a small one.
    // A search's first size is no size of its own.
    private static final List<Factor> FACTORS = Stream.of(
                    together(SettingTrait.CHOOSES_SERVER),
                    each(RunSpec::serverSettings, setting -> !setting.is(SettingTrait.CHOOSES_SERVER)),
                    Stream.of(
                            new Factor(run -> run.settings().text(Setting.SCENARIO), false),
                            new Factor(run -> run.isSearch() ? 0 : run.clients(), false)),
                    each(
                            RunSpec::settings,
                            setting -> setting.isSwept()
                                    && !setting.is(SettingTrait.NAMES_RUN)
                                    && !setting.is(SettingTrait.CHOOSES_TRANSPORT)),
                    together(SettingTrait.CHOOSES_TRANSPORT))
            .flatMap(factors -> factors)
            .toList();

    private RunOrder() {}

    private static Stream<Factor> together(SettingTrait trait) {
        return Stream.of(new Factor(run -> run.settings().only(setting -> setting.is(trait)), true));
    }

    private static Stream<Factor> each(Function<RunSpec, Settings> source, Predicate<Setting> wanted) {
        return Stream.of(Setting.values())
                .filter(wanted)
                .map(setting -> new Factor(run -> source.apply(run).find(setting), true));
    }

    /** The repeat counts from 1. */
    static Stream<RunSpec> of(List<RunSpec> cells, int repeat) {
        return ordered(cells, 0, repeat).map(cell -> cell.at(repeat, 1));
    }

    private static Stream<RunSpec> ordered(List<RunSpec> cells, int depth, int repeat) {
        if (cells.size() == 1 || depth == FACTORS.size()) {
            return cells.stream();
        }
        Factor factor = FACTORS.get(depth);
        List<List<RunSpec>> groups = new ArrayList<>(cells.stream()
                .collect(Collectors.groupingBy(factor.value, LinkedHashMap::new, Collectors.toList()))
                .values());
        if (factor.rotates) {
            Collections.rotate(groups, 1 - repeat);
        }
        return groups.stream().flatMap(group -> ordered(group, depth + 1, repeat));
    }
}
