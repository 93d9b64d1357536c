package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Locale;
import org.apiguardian.api.API;

/** How a publisher's messages lie in time. */
@API(status = INTERNAL)
public enum Spacing {
    STEADY,
    POISSON,
    BURSTS;

    private static final int USUAL_BURST = 10;

    /** A burst by itself asks for bursts. */
    public static Spacing of(Settings settings) {
        return settings.find(Setting.ARRIVALS)
                .map(name -> valueOf(name.toUpperCase(Locale.ROOT)))
                .orElse(settings.has(Setting.BURST) ? BURSTS : STEADY);
    }

    /** How many messages fall due at once. */
    public static int burst(Settings settings) {
        if (of(settings) != BURSTS) {
            return 1;
        }
        return settings.has(Setting.BURST) ? settings.count(Setting.BURST) : USUAL_BURST;
    }

    static Settings withoutUnusedBurst(Settings settings) {
        return settings.only(setting -> setting != Setting.BURST || of(settings) == BURSTS);
    }
}
