/** The memory in which clients gather and wrap messages, and its limits. */
@NullMarked
package dev.pushbench.lab.client.buffer;

import org.jspecify.annotations.NullMarked;
