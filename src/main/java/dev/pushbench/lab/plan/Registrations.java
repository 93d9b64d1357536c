package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.apiguardian.api.API;

/** Reads a list in {@code META-INF/services}. */
@API(status = INTERNAL)
public final class Registrations {
    private Registrations() {}

    /** By name, in the order listed. */
    public static <T> Map<String, T> load(Class<T> type, Function<T, String> nameOf) {
        Map<String, T> byName = new LinkedHashMap<>();
        for (T registration : ServiceLoader.load(type, type.getClassLoader())) {
            String name = nameOf.apply(registration);
            if (byName.put(name, registration) != null) {
                throw new LabException("two classes are registered as " + name + " under " + type.getName());
            }
        }
        return Collections.unmodifiableMap(byName);
    }
}
