package dev.pushbench.rtc;

import dev.onvoid.webrtc.RTCDataChannelBuffer;
import java.nio.ByteBuffer;

/** Sends what the product never does. */
public final class Binary {
    private Binary() {}

    public static void send(Peer peer, byte[] message) {
        try {
            peer.channel().send(new RTCDataChannelBuffer(ByteBuffer.wrap(message), true));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
