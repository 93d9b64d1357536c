package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Snapshot;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * How far a plan has got.
 *
 * @param total its runs, or its searches
 * @param secondsLeft an estimate; 0 if the plan is taking longer than that
 * @param status what the lab is doing; empty between two things
 * @param run absent between runs
 * @param outcomes a line for each of the last runs that ended, the latest first
 */
@API(status = INTERNAL)
public record Standing(
        String plan,
        int total,
        int done,
        long secondsLeft,
        String status,
        @Nullable Snapshot run,
        List<String> outcomes) {
    private static final JsonMapper JSON = new JsonMapper();

    /** As one line, for another of the lab's processes. */
    public String toJson() {
        return JSON.writeValueAsString(this);
    }

    public static Standing fromJson(String line) {
        return JSON.readValue(line, Standing.class);
    }
}
