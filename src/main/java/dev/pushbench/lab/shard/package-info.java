/** Drives a slice of a topology, and returns what it counted as values that can be written as JSON and merged. */
@NullMarked
package dev.pushbench.lab.shard;

import org.jspecify.annotations.NullMarked;
