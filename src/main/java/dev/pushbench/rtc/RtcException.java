package dev.pushbench.rtc;

/** WebRTC is not available, or a step of a negotiation failed. The message is fit for users. */
public final class RtcException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RtcException(String message) {
        super(message, null, false, false);
    }
}
