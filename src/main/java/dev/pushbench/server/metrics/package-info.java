/** What the service reports about itself through Actuator. */
@NullMarked
package dev.pushbench.server.metrics;

import org.jspecify.annotations.NullMarked;
