/** Shards in other processes: both ends of the link between a controller and its workers. */
@NullMarked
package dev.pushbench.lab.worker;

import org.jspecify.annotations.NullMarked;
