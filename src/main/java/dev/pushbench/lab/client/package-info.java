/** The lab's own Netty clients, one class per transport. Each belongs to one event loop, and is called and calls back only there. */
@NullMarked
package dev.pushbench.lab.client;

import org.jspecify.annotations.NullMarked;
