package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * One of the things that a plan compares.
 *
 * @param engine absent for a server that is not pushbench
 */
public record Contender(String target, @Nullable String engine, String transport) {}
