/** Clients of server-sent events. */
@NullMarked
package dev.pushbench.lab.client.sse;

import org.jspecify.annotations.NullMarked;
