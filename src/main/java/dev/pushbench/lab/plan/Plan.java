package dev.pushbench.lab.plan;

import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.PlanInfo;
import dev.pushbench.lab.result.Study;
import dev.pushbench.lab.result.TargetInfo;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A checked plan.
 *
 * @param settings those that hold for all runs
 * @param cells the runs of one repeat; in a search, the first step of each search
 * @param targets what its target files say; this and the absences are empty until those have been read
 */
public record Plan(
        String name,
        boolean quick,
        Settings settings,
        List<RunSpec> cells,
        @Nullable Study study,
        List<TargetInfo> targets,
        List<Absence> absences) {

    public boolean isSearch() {
        return cells.get(0).isSearch();
    }

    /** All runs in order. Each repeat has every cell, and those that are compared take turns at going first. */
    public List<RunSpec> runs() {
        return IntStream.rangeClosed(1, settings.count(Setting.REPEATS))
                .boxed()
                .flatMap(repeat -> RunOrder.of(cells, repeat))
                .toList();
    }

    public PlanInfo info() {
        return new PlanInfo(
                name,
                settings.find(Setting.DESCRIPTION).orElse(null),
                fingerprint(),
                quick,
                settings.count(Setting.REPEATS),
                settings.only(setting -> !setting.is(SettingTrait.STORED_APART)).byKey(),
                settings.objective(),
                settings.has(Setting.AUDIENCE) ? settings.count(Setting.AUDIENCE) : null,
                study,
                targets.isEmpty() ? null : targets,
                absences.isEmpty() ? null : absences);
    }

    private String fingerprint() {
        String terms = cells.stream()
                .map(cell -> cell.settings()
                        .only(setting -> !setting.is(SettingTrait.NOT_IN_FINGERPRINT))
                        .byKey()
                        .toString())
                .collect(Collectors.joining("\n"));
        String templates = cells.stream()
                .flatMap(cell -> cell.groups().stream())
                .flatMap(group -> group.spec().template().stream())
                .map(template -> Digest.of(template.toString()))
                .distinct()
                .collect(Collectors.joining());
        return Digest.of(terms + templates);
    }
}
