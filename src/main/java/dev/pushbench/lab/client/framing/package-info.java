/** Messages inside a transport's frames. Each framing has a package below this one. */
@NullMarked
package dev.pushbench.lab.client.framing;

import org.jspecify.annotations.NullMarked;
