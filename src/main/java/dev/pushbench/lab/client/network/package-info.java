/** Delay, bandwidth, stalls and cuts between a client and the server. */
@NullMarked
package dev.pushbench.lab.client.network;

import org.jspecify.annotations.NullMarked;
