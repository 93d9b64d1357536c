/** What the servlet API does not show of Tomcat's sockets: bytes, stalls and clients that leave. */
@NullMarked
package dev.pushbench.server.servlet.connector;

import org.jspecify.annotations.NullMarked;
