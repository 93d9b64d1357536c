package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;

/** The transports that {@code META-INF/services} lists under {@link TransportTraits}, in its order. */
@API(status = INTERNAL)
public final class TransportRegistry {
    private static final Map<String, TransportTraits> BY_NAME =
            Registrations.load(TransportTraits.class, TransportTraits::name);

    private TransportRegistry() {}

    public static List<TransportTraits> all() {
        return List.copyOf(BY_NAME.values());
    }

    public static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    /** Empty for a transport that a stored result has and this build lacks. */
    public static Optional<TransportTraits> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public static TransportTraits named(String name) {
        return find(name).orElseThrow(() -> new LabException("there is no transport " + Spelling.quote(name)));
    }

    public static List<TransportTraits> with(Capability capability) {
        return all().stream().filter(transport -> transport.can(capability)).toList();
    }

    public static List<String> namesWith(Capability capability) {
        return with(capability).stream().map(TransportTraits::name).toList();
    }

    public static TransportTraits defaultSocket() {
        return with(Capability.DEFAULT_SOCKET).get(0);
    }

    /** The choices of the {@code transports} setting. */
    static Syntax.Choice syntax() {
        Map<String, String> aliases = new HashMap<>();
        all().forEach(transport ->
                transport.aliases().forEach(alias -> aliases.put(Spelling.fold(alias), transport.name())));
        return new Syntax.Choice(names(), Map.copyOf(aliases));
    }
}
