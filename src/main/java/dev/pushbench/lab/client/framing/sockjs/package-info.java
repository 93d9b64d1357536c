/** SockJS's frames. */
@NullMarked
package dev.pushbench.lab.client.framing.sockjs;

import org.jspecify.annotations.NullMarked;
