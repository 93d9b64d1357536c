package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * One of the things that a plan compares.
 *
 * @param engine absent unless the lab chose it
 */
public record Contender(String target, @Nullable String engine, String transport) {
    public Contender {
        // Another server tells its engine only to runs that reach it, and those that do not are the same contender.
        engine = target.equals("pushbench") ? engine : null;
    }
}
