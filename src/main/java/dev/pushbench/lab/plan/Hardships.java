package dev.pushbench.lab.plan;

import java.util.Map;
import java.util.Set;

/**
 * The earlier name of {@link Conditions}.
 *
 * @deprecated use {@link Conditions}
 */
@Deprecated
public final class Hardships {
    public static final Set<Setting> SETTINGS = Conditions.SETTINGS;
    public static final Map<Setting, Setting> DETAIL_OF = Conditions.DETAIL_OF;

    private Hardships() {}

    public static boolean cuts(RunSpec spec) {
        return Conditions.cuts(spec);
    }

    public static boolean leavesNoneHealthy(RunSpec spec) {
        return Conditions.leavesNoneHealthy(spec);
    }
}
