/** The requests that a client makes before it connects, and the values that it saves. */
@NullMarked
package dev.pushbench.lab.client.login;

import org.jspecify.annotations.NullMarked;
