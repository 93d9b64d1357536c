/** Serves a plan that is under way as a page and as Prometheus metrics, from a process of its own. */
@NullMarked
package dev.pushbench.lab.live;

import org.jspecify.annotations.NullMarked;
