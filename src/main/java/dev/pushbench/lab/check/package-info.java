/** Tries a target with one client, and shows the exchange. */
@NullMarked
package dev.pushbench.lab.check;

import org.jspecify.annotations.NullMarked;
