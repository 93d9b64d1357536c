/** Clients that exchange frames with a server, whether a WebSocket or long polling carries them. */
@NullMarked
package dev.pushbench.lab.client.wire;

import org.jspecify.annotations.NullMarked;
