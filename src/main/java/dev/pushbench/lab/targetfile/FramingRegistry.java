package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Registrations;
import dev.pushbench.lab.plan.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** The framings that {@code META-INF/services} lists under {@link FramingTraits}, in its order. */
@API(status = INTERNAL)
public final class FramingRegistry {
    private static final Map<String, FramingTraits> BY_NAME =
            Registrations.load(FramingTraits.class, FramingTraits::name);

    private FramingRegistry() {}

    public static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    public static FramingTraits named(String name) {
        return Optional.ofNullable(BY_NAME.get(name))
                .orElseThrow(() -> new LabException("there is no framing " + Spelling.quote(name)));
    }

    /** Those that a target file can ask for. */
    static List<SessionSyntax> sessions() {
        return BY_NAME.values().stream()
                .filter(SessionSyntax.class::isInstance)
                .map(SessionSyntax.class::cast)
                .toList();
    }

    /** The keys, and then the name of each framing that a target file can ask for. */
    static List<String> keysAndSessions(String... keys) {
        return Stream.concat(Stream.of(keys), sessions().stream().map(FramingTraits::name))
                .toList();
    }
}
