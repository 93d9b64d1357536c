/** The lab's clients as a run sees them. Each belongs to one event loop, and is called and calls back only there. */
@NullMarked
package dev.pushbench.lab.client;

import org.jspecify.annotations.NullMarked;
