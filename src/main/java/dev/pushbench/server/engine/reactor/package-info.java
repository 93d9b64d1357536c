/** The baseline engine: WebFlux as tutorials write it. */
@NullMarked
package dev.pushbench.server.engine.reactor;

import org.jspecify.annotations.NullMarked;
