/** Wakes subscribers when a topic grows, and writes to them on a pool of threads. */
@NullMarked
package dev.pushbench.server.servlet.delivery;

import org.jspecify.annotations.NullMarked;
