package dev.pushbench.lab.plan;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The earlier name of {@link Conditions}.
 *
 * @deprecated use {@link Conditions}
 */
@Deprecated
public final class Hardships {
    public static final Set<Setting> SETTINGS = Stream.of(Setting.values())
            .filter(setting ->
                    setting.group == SettingGroup.CONDITIONS && setting.parent().isEmpty())
            .collect(Collectors.toUnmodifiableSet());

    public static final Map<Setting, Setting> DETAIL_OF = Stream.of(Setting.values())
            .filter(setting -> setting.parent().isPresent())
            .collect(Collectors.toUnmodifiableMap(
                    setting -> setting, setting -> setting.parent().orElseThrow()));

    private Hardships() {}

    public static boolean cuts(RunSpec spec) {
        return Conditions.cuts(spec);
    }

    public static boolean leavesNoneHealthy(RunSpec spec) {
        return Conditions.leavesNoneHealthy(spec);
    }
}
