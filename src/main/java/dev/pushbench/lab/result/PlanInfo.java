package dev.pushbench.lab.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was asked for.
 *
 * @param fingerprint equal for plans that make the same runs on the same terms
 * @param settings those that hold for the whole plan, by their key in a plan file
 * @param audience the number of clients to size for
 * @param targets those that came from target files; absent if none did
 * @param absences what the targets could not run; absent if nothing
 */
public record PlanInfo(
        String name,
        @Nullable String description,
        String fingerprint,
        boolean quick,
        int repeats,
        Map<String, String> settings,
        Objective objective,
        @Nullable Integer audience,
        @Nullable Study study,
        @Nullable List<TargetInfo> targets,
        @Nullable List<Absence> absences) {}
