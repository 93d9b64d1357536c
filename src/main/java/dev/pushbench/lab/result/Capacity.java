package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The end of one capacity search.
 *
 * @param clients the most that met the objective; 0 if no step did
 * @param atLeast whether something other than the server ended the search
 * @param run the id of the run that held {@code clients}
 * @param detail what was seen at the first size that did not hold
 * @param group the one whose objective gave out there; absent if none did
 */
public record Capacity(
        String scenario,
        String transport,
        String target,
        @Nullable String engine,
        String variant,
        int repeat,
        int clients,
        boolean atLeast,
        Limit limit,
        @Nullable String run,
        String detail,
        @Nullable String group) {
    /** The search of a run that has no groups. */
    public Capacity(
            String scenario,
            String transport,
            String target,
            @Nullable String engine,
            String variant,
            int repeat,
            int clients,
            boolean atLeast,
            Limit limit,
            @Nullable String run,
            String detail) {
        this(scenario, transport, target, engine, variant, repeat, clients, atLeast, limit, run, detail, null);
    }

    public Contender contender() {
        return new Contender(target, engine, transport);
    }

    /** What gave out. */
    public enum Limit {
        SERVER_CPU,
        SERVER_MEMORY,
        /** Open files or ephemeral ports. */
        FILE_LIMIT,
        GENERATOR,
        /** The top of the range held. */
        SEARCH_RANGE,
        /** The objective was missed, and no resource was seen to run out. */
        OTHER;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
