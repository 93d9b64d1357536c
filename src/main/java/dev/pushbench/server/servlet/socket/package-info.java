/** WebSocket and SockJS sessions, by spring-websocket. */
@NullMarked
package dev.pushbench.server.servlet.socket;

import org.jspecify.annotations.NullMarked;
