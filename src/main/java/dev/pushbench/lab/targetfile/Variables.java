package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;

/** The values of a template's variables. A target file is checked to use only those that will be there. */
@FunctionalInterface
public interface Variables {
    String TOPIC = "topic";
    String CLIENT = "client";
    String RUN = "run";
    String SCRATCH = "scratch";
    String CERTIFICATE = "certificate";
    String PRIVATE_KEY = "private-key";

    /** As a whole word of a command, the JVM and main class of pushbench's own server. */
    String PUSHBENCH = "pushbench";

    Variables NONE = name -> {
        throw new IllegalStateException("no value for " + name);
    };

    String get(String name);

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
