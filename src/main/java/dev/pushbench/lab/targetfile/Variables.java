package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** The values of a template's variables. A target file is checked to use only those that will be there. */
@FunctionalInterface
public interface Variables {
    String TOPIC = "topic";
    String CLIENT = "client";
    String RUN = "run";
    String SEQ = "seq";
    String UUID = "uuid";
    String NOW = "now";
    String LENGTH = "length";

    /** What the names of saved values start with. */
    String SAVED = "saved.";

    /** What the names of a Gatling user's session variables start with. */
    String SESSION = "session.";

    String SCRATCH = "scratch";
    String CERTIFICATE = "certificate";
    String PRIVATE_KEY = "private-key";

    /** The URL of the lab's own source of tokens. */
    String SOURCE = "source";

    /** As a whole word of a command, the JVM and main class of pushbench's own server. */
    String PUSHBENCH = "pushbench";

    Variables NONE = name -> {
        throw new IllegalStateException("no value for " + name);
    };

    String get(String name);

    /** Whether the variable has a new value in each request or frame. */
    static boolean isFresh(String name) {
        return name.equals(SEQ) || name.equals(UUID) || name.equals(NOW) || name.equals(LENGTH);
    }

    /** Whether the variable's value may change in the life of a client. */
    static boolean changes(String name) {
        return isFresh(name) || name.startsWith(SAVED);
    }

    /** For one request or frame, in which each variable keeps the value that it first had. */
    default Variables frozen() {
        Map<String, String> values = new HashMap<>();
        return name -> values.computeIfAbsent(name, this::get);
    }

    default Variables with(String name, String value) {
        return asked -> asked.equals(name) ? value : get(asked);
    }

    /** Adds all the variables whose names start with the prefix. */
    default Variables withGroup(String prefix, UnaryOperator<String> byRestOfName) {
        return asked -> asked.startsWith(prefix)
                ? requireNonNull(byRestOfName.apply(asked.substring(prefix.length())))
                : get(asked);
    }
}
