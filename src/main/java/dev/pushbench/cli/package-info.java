/** The {@code pushbench} command. */
@NullMarked
package dev.pushbench.cli;

import org.jspecify.annotations.NullMarked;
