/** Drops and delays real IP packets, inside a network namespace of the lab's own. Linux only. */
@NullMarked
package dev.pushbench.lab.netns;

import org.jspecify.annotations.NullMarked;
