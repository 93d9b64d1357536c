/** One class for each scenario. Nothing else names them but their lines in {@code META-INF/services}. */
@NullMarked
package dev.pushbench.lab.workload.scenario;

import org.jspecify.annotations.NullMarked;
