package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a run's latency cannot be taken for the server's. */
public enum Doubt {
    /** The lab's own delay is a large part of it. */
    GENERATOR,
    /** So is the error between the workers' clocks, which may lie either way. */
    CLOCK;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
