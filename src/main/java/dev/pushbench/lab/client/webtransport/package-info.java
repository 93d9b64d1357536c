/** Clients on WebTransport over HTTP/3. The transports' own classes load without the QUIC library. */
@NullMarked
package dev.pushbench.lab.client.webtransport;

import org.jspecify.annotations.NullMarked;
