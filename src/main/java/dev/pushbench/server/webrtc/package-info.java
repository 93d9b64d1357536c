/** Topics over WebRTC data channels: one session for each client, all on one thread. */
@NullMarked
package dev.pushbench.server.webrtc;

import org.jspecify.annotations.NullMarked;
