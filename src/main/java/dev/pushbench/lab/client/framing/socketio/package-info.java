/** Socket.IO 3 and later, and the Engine.IO 4 below it. */
@NullMarked
package dev.pushbench.lab.client.framing.socketio;

import org.jspecify.annotations.NullMarked;
