/** Clients on WebRTC data channels, to a server or to each other. */
@NullMarked
package dev.pushbench.lab.client.webrtc;

import org.jspecify.annotations.NullMarked;
