/** The simulations, and the small Gatling protocol through which they drive the lab's clients. */
@NullMarked
package dev.pushbench.gatling;

import org.jspecify.annotations.NullMarked;
