/** The routes: parsing, access, limits and errors, the same for every engine. */
@NullMarked
package dev.pushbench.server.transport;

import org.jspecify.annotations.NullMarked;
