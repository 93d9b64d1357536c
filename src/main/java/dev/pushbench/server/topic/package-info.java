/** Topics, their logs and retention, in plain Java. */
@NullMarked
package dev.pushbench.server.topic;

import org.jspecify.annotations.NullMarked;
