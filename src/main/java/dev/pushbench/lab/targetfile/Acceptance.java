package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.YamlFile;
import java.util.Set;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Which answers to a request count as success.
 *
 * @param statuses any of 200 to 299 if empty
 */
@API(status = INTERNAL)
public record Acceptance(
        Set<Integer> statuses,
        @Nullable Pattern success,
        @Nullable Pattern failure) {

    static Acceptance read(Section section, YamlFile yaml) {
        return new Acceptance(
                Set.copyOf(section.list("status", status -> yaml.count(status, 200, 599))),
                section.pattern("success"),
                section.pattern("failure"));
    }

    public boolean takes(int status) {
        return statuses.isEmpty() ? status / 100 == 2 : statuses.contains(status);
    }

    public boolean readsBody() {
        return success != null || failure != null;
    }

    public boolean takes(String body) {
        return (success == null || success.matcher(body).find())
                && (failure == null || !failure.matcher(body).find());
    }
}
