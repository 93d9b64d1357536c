/** The WebRTC gateway of the gateway plans, which runs in a process of its own so that its cost can be measured. */
@NullMarked
package dev.pushbench.lab.gateway;

import org.jspecify.annotations.NullMarked;
