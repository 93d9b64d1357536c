package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

public enum Verdict {
    PASS,
    FAIL,
    /** The generator missed the objective, so the run says nothing about the server. */
    INVALID;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Of the parts of one run. A part that failed did so whatever the generator did to another. */
    public static Verdict worst(Stream<Verdict> parts) {
        List<Verdict> all = parts.toList();
        return all.contains(FAIL) ? FAIL : all.contains(INVALID) ? INVALID : PASS;
    }
}
