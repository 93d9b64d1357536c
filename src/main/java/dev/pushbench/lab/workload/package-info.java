/** A run's topology as plain data: who sends what to whom, and when each is there. */
@NullMarked
package dev.pushbench.lab.workload;

import org.jspecify.annotations.NullMarked;
