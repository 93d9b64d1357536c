/** Turns runs into findings: estimates over repeats, rankings, capacities, sizing and comparisons. */
@NullMarked
package dev.pushbench.lab.analysis;

import org.jspecify.annotations.NullMarked;
