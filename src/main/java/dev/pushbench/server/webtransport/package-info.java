/** WebTransport over HTTP/3, with one session on each QUIC connection. */
@NullMarked
package dev.pushbench.server.webtransport;

import org.jspecify.annotations.NullMarked;
