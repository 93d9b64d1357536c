/** The push server that the lab measures. */
@NullMarked
package dev.pushbench.server;

import org.jspecify.annotations.NullMarked;
