/** Reads and audits the events that a server sends of its own accord, with no sockets. */
@NullMarked
package dev.pushbench.lab.feed;

import org.jspecify.annotations.NullMarked;
