/** Turns slices of a log into the bytes of each transport. */
@NullMarked
package dev.pushbench.server.wire;

import org.jspecify.annotations.NullMarked;
