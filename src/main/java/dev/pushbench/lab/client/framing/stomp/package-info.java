/** STOMP 1.2. */
@NullMarked
package dev.pushbench.lab.client.framing.stomp;

import org.jspecify.annotations.NullMarked;
