package dev.pushbench.lab.run;

import java.util.List;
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

    /** Those that come before any client arrives, given whether the load begins with nobody connected. */
    public static List<Phase> beforeClients(boolean startsEmpty) {
        return startsEmpty ? List.of(IDLE) : List.of();
    }

    /** Those that go on beside the clients. */
    public static List<Phase> besideClients(boolean startsEmpty) {
        return startsEmpty ? List.of(LOAD, DRAIN, AFTER) : List.of(values());
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
