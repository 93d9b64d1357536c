package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.targetfile.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * A transport's section of a target file.
 *
 * @param certificateHash the SHA-256 of the one certificate to trust, in lower-case hexadecimal
 * @param discovery an HTTP route that gives the port and that hash
 * @param largestMessage the bytes of a message that fit a datagram beside the server's envelope
 */
record SessionRoute(
        Protocol.Socket socket,
        Layout layout,
        @Nullable String certificateHash,
        Protocol.@Nullable Route discovery,
        int largestMessage) {}
