package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;

/** The scenarios that {@code META-INF/services} lists under {@link ScenarioTraits}, in its order. */
@API(status = INTERNAL)
public final class ScenarioRegistry {
    private static final Map<String, ScenarioTraits> BY_NAME =
            Registrations.load(ScenarioTraits.class, ScenarioTraits::name);

    private ScenarioRegistry() {}

    public static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    /** Empty for a scenario that a stored result has and this build lacks. */
    public static Optional<ScenarioTraits> find(String name) {
        return name.equals(Mix.TRAITS.name()) ? Optional.of(Mix.TRAITS) : Optional.ofNullable(BY_NAME.get(name));
    }

    public static ScenarioTraits named(String name) {
        return find(name).orElseThrow(() -> new LabException("there is no scenario " + Spelling.quote(name)));
    }

    static boolean reads(ScenarioTraits scenario, Setting setting) {
        return isListed(scenario, setting)
                && switch (setting) {
                    case ARRIVALS, BURST -> isListed(scenario, Setting.RATE);
                    case SIZE_MIX -> isListed(scenario, Setting.SIZE);
                    case TEMPLATE -> isListed(scenario, Setting.PAYLOAD);
                    case TRANSPORT_MIX, STAY ->
                        scenario.carrier() == ScenarioTraits.Carrier.TOPICS && !scenario.arrivesUnderLoad();
                    default -> true;
                };
    }

    private static boolean isListed(ScenarioTraits scenario, Setting setting) {
        return scenario.ownSettings().contains(setting)
                || (!scenario.unusedSettings().contains(setting)
                        && BY_NAME.values().stream()
                                .noneMatch(other -> other.ownSettings().contains(setting)));
    }
}
