/** Where a publish is put in order: the interface, and the store of a single node. */
@NullMarked
package dev.pushbench.server.store;

import org.jspecify.annotations.NullMarked;
