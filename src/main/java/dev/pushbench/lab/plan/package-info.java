/** Turns a plan file and options into an immutable list of runs. */
@NullMarked
package dev.pushbench.lab.plan;

import org.jspecify.annotations.NullMarked;
