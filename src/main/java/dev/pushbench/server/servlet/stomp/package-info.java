/** STOMP over Spring's simple broker, joined to the topics. */
@NullMarked
package dev.pushbench.server.servlet.stomp;

import org.jspecify.annotations.NullMarked;
