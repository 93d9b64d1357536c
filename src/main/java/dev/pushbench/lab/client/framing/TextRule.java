package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.util.Optional;
import org.apiguardian.api.API;

/** What a protocol demands of a value. It is tried as the file is read, and again on each client's own values. */
@API(status = INTERNAL)
public interface TextRule {

    Optional<String> problemWith(String text);

    /** The key's line, with any variables assumed to be harmless. */
    default Template read(TargetSection section, String key) {
        Template line = section.line(key);
        problemWith(line.render(variable -> "x")).ifPresent(problem -> {
            throw section.error(key, problem);
        });
        return line;
    }

    /** The error names the key and not the value, which may be a secret. */
    default String render(Template template, String key, Variables variables) {
        String text = template.render(variables);
        problemWith(text).ifPresent(problem -> {
            throw new LabException("this client's value for '" + key + "' will not do: " + problem);
        });
        return text;
    }
}
