/** The routes on WebFlux and Reactor Netty, the same for both reactive engines. */
@NullMarked
package dev.pushbench.server.transport;

import org.jspecify.annotations.NullMarked;
