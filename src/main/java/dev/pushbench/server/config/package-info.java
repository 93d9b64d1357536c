/** The {@code pushbench.*} settings. */
@NullMarked
package dev.pushbench.server.config;

import org.jspecify.annotations.NullMarked;
