/** The life of a TCP connection, whatever it carries: bytes, heartbeats, stalls and its end. */
@NullMarked
package dev.pushbench.server.connection;

import org.jspecify.annotations.NullMarked;
