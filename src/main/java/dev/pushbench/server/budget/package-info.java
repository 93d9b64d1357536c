/** Bounds the memory that is held for clients. */
@NullMarked
package dev.pushbench.server.budget;

import org.jspecify.annotations.NullMarked;
