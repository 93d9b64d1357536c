package dev.pushbench.lab.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The plans that ship with pushbench. */
public final class BuiltInPlans {
    public static final List<String> NAMES = List.of(
            "broadcast",
            "chat",
            "rooms",
            "capacity",
            "engines",
            "peers",
            "peers-cost",
            "collapse",
            "distance",
            "bad-clients",
            "storm",
            "soak",
            "steady",
            "overhead",
            "tls",
            "http2",
            "compression",
            "connection-ramp",
            "connection-bursts",
            "connection-churn",
            "payload-growth",
            "gateway-direct",
            "gateway-forward",
            "gateway-multiplex",
            "gateway-demultiplex",
            "mesh",
            "iot");

    private BuiltInPlans() {}

    /** The YAML of a built-in plan, to print or to copy. */
    public static String text(String name) {
        if (!NAMES.contains(name)) {
            throw new LabException(Spelling.quote(name) + " is not a built-in plan; " + Spelling.suggest(name, NAMES));
        }
        try (InputStream in = BuiltInPlans.class.getResourceAsStream("/plans/" + name + ".yaml")) {
            return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
