package dev.pushbench.lab.run;

import java.util.Locale;

/** The phases of a run, in order. */
public enum Phase {
    CONNECT,
    /** Probes go out until every subscriber has seen one. */
    WARM_UP,
    IDLE,
    LOAD,
    DRAIN,
    AFTER;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
