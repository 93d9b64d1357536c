/** The default engine: subscribers are positions in a log, served in sweeps by their own event loop. */
@NullMarked
package dev.pushbench.server.engine.cursor;

import org.jspecify.annotations.NullMarked;
