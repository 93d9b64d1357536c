package dev.pushbench.rtc;

import dev.onvoid.webrtc.RTCDataChannelInit;

/** What a data channel promises, in both directions. */
public enum Reliability {
    /** Every message, in order. */
    RELIABLE,
    /** Every message, each as soon as it is whole. */
    UNORDERED,
    /** Each message is sent once, and may be lost or overtaken. */
    UNRELIABLE;

    RTCDataChannelInit options() {
        RTCDataChannelInit options = new RTCDataChannelInit();
        options.ordered = this == RELIABLE;
        if (this == UNRELIABLE) {
            options.maxRetransmits = 0;
        }
        return options;
    }
}
