/** What an engine does: take messages from a topic to subscribers. */
@NullMarked
package dev.pushbench.server.engine;

import org.jspecify.annotations.NullMarked;
