/** The NATS client protocol. */
@NullMarked
package dev.pushbench.lab.client.framing.nats;

import org.jspecify.annotations.NullMarked;
