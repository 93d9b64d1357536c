package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a run's latency is only an upper bound of the server's. */
public enum Doubt {
    /** The lab's own delay is a large part of it. */
    GENERATOR;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
