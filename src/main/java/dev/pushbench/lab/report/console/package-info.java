/** Lays a result out for a terminal. */
@NullMarked
package dev.pushbench.lab.report.console;

import org.jspecify.annotations.NullMarked;
