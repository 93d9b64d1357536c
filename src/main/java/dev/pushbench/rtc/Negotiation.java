package dev.pushbench.rtc;

import dev.onvoid.webrtc.CreateSessionDescriptionObserver;
import dev.onvoid.webrtc.RTCAnswerOptions;
import dev.onvoid.webrtc.RTCOfferOptions;
import dev.onvoid.webrtc.RTCPeerConnection;
import dev.onvoid.webrtc.RTCSdpType;
import dev.onvoid.webrtc.RTCSessionDescription;
import dev.onvoid.webrtc.SetSessionDescriptionObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The library's steps of offer and answer as futures, which complete on the peer's thread unless it has closed. */
record Negotiation(RTCPeerConnection connection, Executor whileOpen) {
    /** The library quotes a bad line inside a C format string, so nothing that a data channel does not need gets there. */
    private static final Pattern UNSAFE = Pattern.compile("[^\\p{Print}\r\n]|%");

    CompletableFuture<String> describeOffer() {
        return describe(step -> connection.createOffer(new RTCOfferOptions(), step));
    }

    CompletableFuture<String> describeAnswer() {
        return describe(step -> connection.createAnswer(new RTCAnswerOptions(), step));
    }

    private CompletableFuture<String> describe(Consumer<Step> create) {
        return run(RTCSdpType.OFFER, "", create)
                .thenCompose(own -> run(own.sdpType, own.sdp, step -> connection.setLocalDescription(own, step)))
                .thenApply(own -> own.sdp);
    }

    CompletableFuture<?> take(RTCSdpType type, String sdp) {
        return run(
                type, UNSAFE.matcher(sdp).replaceAll("?"), step -> connection.setRemoteDescription(step.subject, step));
    }

    private CompletableFuture<RTCSessionDescription> run(RTCSdpType type, String sdp, Consumer<Step> call) {
        Step step = new Step(new RTCSessionDescription(type, sdp), new CompletableFuture<>(), whileOpen);
        try {
            call.accept(step);
        } catch (RuntimeException | Error refused) { // SDP that does not parse is thrown as a plain Error.
            step.onFailure(String.valueOf(refused.getMessage()));
        }
        return step.result;
    }

    private record Step(
            RTCSessionDescription subject, CompletableFuture<RTCSessionDescription> result, Executor whileOpen)
            implements CreateSessionDescriptionObserver, SetSessionDescriptionObserver {
        @Override
        public void onSuccess(RTCSessionDescription description) {
            whileOpen.execute(() -> result.complete(description));
        }

        @Override
        public void onSuccess() {
            onSuccess(subject);
        }

        @Override
        public void onFailure(String cause) {
            whileOpen.execute(() -> result.completeExceptionally(new RtcException(cause)));
        }
    }
}
