package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * Runs that the plan asked for, with something that their target, engine or transport does not have.
 *
 * @param engine absent unless the lab chose it
 */
public record Absence(
        String scenario,
        String variant,
        String target,
        @Nullable String engine,
        String transport) {}
