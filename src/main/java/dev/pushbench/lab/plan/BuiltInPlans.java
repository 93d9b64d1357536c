package dev.pushbench.lab.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** The plans that ship with pushbench. */
public final class BuiltInPlans {
    public static final List<String> NAMES = List.of(
            "broadcast",
            "chat",
            "rooms",
            "trading",
            "team-chat",
            "live-sports",
            "capacity",
            "engines",
            "peers",
            "peers-cost",
            "generator",
            "servers",
            "collapse",
            "distance",
            "loss",
            "bad-clients",
            "storm",
            "soak",
            "steady",
            "overhead",
            "tls",
            "http2",
            "compression",
            "proxy-buffering",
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

    /** The plan of that name, however it was typed. */
    static Optional<String> named(String typed) {
        return NAMES.stream()
                .filter(name -> Spelling.fold(name).equals(Spelling.fold(typed)))
                .findFirst();
    }

    /** The YAML of a built-in plan, to print or to copy. */
    public static String text(String typed) {
        String name = named(typed)
                .orElseThrow(() -> new LabException(
                        Spelling.quote(typed) + " is not a built-in plan; " + Spelling.suggest(typed, NAMES)));
        try (InputStream in = BuiltInPlans.class.getResourceAsStream("/plans/" + name + ".yaml")) {
            return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
