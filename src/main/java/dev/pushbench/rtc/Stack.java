package dev.pushbench.rtc;

import dev.onvoid.webrtc.PeerConnectionFactory;
import dev.onvoid.webrtc.PeerConnectionObserver;
import dev.onvoid.webrtc.RTCConfiguration;
import dev.onvoid.webrtc.RTCPeerConnection;
import dev.onvoid.webrtc.media.audio.HeadlessAudioDeviceModule;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The native threads that peers share. They start with the first peer. Any thread may call any method.
 *
 * <p>webrtc-java keeps a few objects alive for each message that it receives, until the thread that received it ends.
 * So the threads are replaced from time to time, when that disturbs nobody.
 */
public final class Stack implements AutoCloseable {
    /** The heap that each received message costs until then. */
    public static final int RESIDUE_BYTES = 96;

    private static final long WORTH_REPLACING_BYTES = 4 << 20;

    private @Nullable Threads current;

    synchronized Threads join() {
        if (current == null) {
            NativeLibrary.require();
            current = new Threads();
        }
        current.peers++;
        return current;
    }

    /** The heap that the present threads hold for messages long gone. */
    public synchronized long residueBytes() {
        return current == null ? 0 : current.residueBytes();
    }

    /** The present threads end with their last peer, and any later peer gets new ones. */
    @Override
    public synchronized void close() {
        Threads retired = current;
        current = null;
        if (retired != null && retired.peers == 0) {
            retired.end();
        }
    }

    final class Threads {
        final AtomicLong received = new AtomicLong();

        // Without a module of this kind the library aborts the process on a machine that has no sound device.
        private final HeadlessAudioDeviceModule silence = new HeadlessAudioDeviceModule();
        private final PeerConnectionFactory factory = new PeerConnectionFactory(silence);
        private int peers;

        RTCPeerConnection connect(RTCConfiguration configuration, PeerConnectionObserver observer) {
            return factory.createPeerConnection(configuration, observer);
        }

        void leave() {
            synchronized (Stack.this) {
                if (--peers > 0) {
                    return;
                }
                if (!equals(current)) {
                    end();
                } else if (residueBytes() >= WORTH_REPLACING_BYTES) {
                    close();
                }
            }
        }

        private long residueBytes() {
            return received.get() * RESIDUE_BYTES;
        }

        private void end() {
            factory.dispose();
            Handle.of(silence).release();
        }
    }
}
