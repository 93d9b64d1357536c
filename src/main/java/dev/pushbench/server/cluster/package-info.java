/** Keeps the topics' logs in Redis, and a copy of those in use on this node. */
@NullMarked
package dev.pushbench.server.cluster;

import org.jspecify.annotations.NullMarked;
