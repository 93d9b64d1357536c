package dev.pushbench.lab.result;

import java.util.List;

/**
 * The published experiment that a plan follows.
 *
 * @param figures what it published, as a table whose first row is the heading
 * @param departures where the plan differs from it
 */
public record Study(String source, List<List<String>> figures, List<String> departures) {}
