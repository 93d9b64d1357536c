package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum Verdict {
    PASS,
    FAIL,
    /** The generator missed the objective, so the run says nothing about the server. */
    INVALID;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
