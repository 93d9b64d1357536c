/** Clients that poll, long or short. */
@NullMarked
package dev.pushbench.lab.client.poll;

import org.jspecify.annotations.NullMarked;
