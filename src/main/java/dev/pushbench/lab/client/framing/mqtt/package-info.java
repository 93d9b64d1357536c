/** MQTT 3.1.1 and 5, on Netty's codec. */
@NullMarked
package dev.pushbench.lab.client.framing.mqtt;

import org.jspecify.annotations.NullMarked;
