package dev.pushbench.rtc;

import dev.onvoid.webrtc.PeerConnectionObserver;
import dev.onvoid.webrtc.RTCDataChannel;
import dev.onvoid.webrtc.RTCDataChannelBuffer;
import dev.onvoid.webrtc.RTCDataChannelObserver;
import dev.onvoid.webrtc.RTCDataChannelState;
import dev.onvoid.webrtc.RTCIceCandidate;
import dev.onvoid.webrtc.RTCIceGatheringState;
import dev.onvoid.webrtc.RTCPeerConnectionState;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes what the library's thread reports to the peer's own, and never blocks. The library holds an observer for good,
 * so this one is small and lets go of its peer.
 */
final class Callbacks implements PeerConnectionObserver, RTCDataChannelObserver {
    private final AtomicLong received;
    private volatile @Nullable Peer peer;
    private volatile @Nullable RTCDataChannel channel;

    Callbacks(Peer peer, AtomicLong received) {
        this.peer = peer;
        this.received = received;
    }

    @Nullable
    RTCDataChannel channel() {
        return channel;
    }

    /** Only after the connection has closed, when no further channel can come. */
    void release() {
        RTCDataChannel last = channel;
        peer = null;
        channel = null;
        if (last != null) {
            last.unregisterObserver();
            Handle.of(last).release();
        }
    }

    @Override
    public void onDataChannel(RTCDataChannel offered) {
        if (channel == null) {
            channel = offered;
            offered.registerObserver(this);
            onStateChange();
        } else {
            offered.close();
            Handle.of(offered).release();
        }
    }

    @Override
    public void onStateChange() {
        RTCDataChannel changed = channel;
        if (changed != null) {
            // Read later, a closed state would overtake the last messages.
            RTCDataChannelState state = changed.getState();
            tell(target -> target.channelChanged(state));
        }
    }

    @Override
    public void onMessage(RTCDataChannelBuffer message) {
        long arrivalNanos = System.nanoTime();
        received.incrementAndGet();
        Peer target = peer;
        if (target != null && target.hasRoomFor(message.data.remaining())) {
            byte[] bytes = new byte[message.data.remaining()];
            message.data.get(bytes);
            boolean binary = message.binary;
            target.whileOpen(() -> target.deliver(bytes, binary, arrivalNanos));
        }
    }

    @Override
    public void onConnectionChange(RTCPeerConnectionState state) {
        if (state == RTCPeerConnectionState.FAILED) {
            tell(target -> target.end(Peer.Ending.UNREACHABLE));
        }
    }

    @Override
    public void onIceGatheringChange(RTCIceGatheringState state) {
        if (state == RTCIceGatheringState.COMPLETE) {
            tell(Peer::gathered);
        }
    }

    @Override
    public void onIceCandidate(RTCIceCandidate candidate) {
        // Candidates go out together, in the description.
    }

    @Override
    public void onBufferedAmountChange(long previousAmount) {
        // The peer asks when it needs to know.
    }

    private void tell(Consumer<Peer> news) {
        Peer target = peer;
        if (target != null) {
            target.whileOpen(() -> news.accept(target));
        }
    }
}
