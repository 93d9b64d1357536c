/** The JSON client protocol of Centrifugo and the Centrifuge library. */
@NullMarked
package dev.pushbench.lab.client.framing.centrifugo;

import org.jspecify.annotations.NullMarked;
