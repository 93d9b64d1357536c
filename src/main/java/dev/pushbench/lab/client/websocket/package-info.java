/** WebSocket clients, with compression and session scripts. */
@NullMarked
package dev.pushbench.lab.client.websocket;

import org.jspecify.annotations.NullMarked;
