/** Starts, finds and samples the server under test. */
@NullMarked
package dev.pushbench.lab.target;

import org.jspecify.annotations.NullMarked;
