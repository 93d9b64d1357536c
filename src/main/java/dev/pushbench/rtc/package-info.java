/** The native WebRTC library behind a small, safe interface. It knows nothing of pushbench's protocol. */
@NullMarked
package dev.pushbench.rtc;

import org.jspecify.annotations.NullMarked;
