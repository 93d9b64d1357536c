package dev.pushbench.rtc;

import static java.util.Objects.requireNonNull;

import dev.onvoid.webrtc.RTCDataChannel;
import dev.onvoid.webrtc.RTCDataChannelBuffer;
import dev.onvoid.webrtc.RTCDataChannelState;
import dev.onvoid.webrtc.RTCPeerConnection;
import dev.onvoid.webrtc.RTCSdpType;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One peer connection with one data channel. It is confined to the single thread of its executor, where its listener is
 * called and its futures complete. Most calls wait briefly for a native thread.
 */
public final class Peer {
    /** The most that this library sends or takes in one message. */
    public static final int LARGEST_MESSAGE = 256 * 1024;

    /** A data channel cannot stop reading, so this bounds what may wait for the peer's thread. */
    private static final long MOST_UNREAD_BYTES = 32 << 20;

    private static final int BYTES_PER_UNREAD_MESSAGE = 128;

    /** A STUN or TURN server that stays silent holds an answer up for no longer than this. */
    private static final long GATHERING_SECONDS = 3;

    private final ScheduledExecutorService thread;
    private final Listener listener;
    private final Stack.Threads natives;
    private final Callbacks callbacks;
    private final RTCPeerConnection connection;
    private final Negotiation negotiation;
    private final Backlog backlog;
    private final CompletableFuture<Boolean> gathering = new CompletableFuture<>();
    private final AtomicLong unreadBytes = new AtomicLong();
    private volatile boolean overrun;
    private boolean opened;
    private boolean closed;

    /** Hears nothing after {@link #close}. */
    public interface Listener {
        void opened();

        /** The time is that of {@link System#nanoTime}, on the library's thread. */
        void received(byte[] message, boolean binary, long arrivalNanos);

        /**
         * On the library's thread, before a message is copied to wait for {@link #received}. Refusing it ends the peer as
         * {@link Ending#OVERRUN}.
         */
        default boolean hasRoomFor(int bytes) {
            return true;
        }

        /** A peer that said it was not writable now is. */
        default void drained() {}

        /** The peer is already closed. */
        void ended(Ending ending);
    }

    public enum Ending {
        CLOSED("the other side closed the data channel"),
        UNREACHABLE("the other side does not answer on UDP"),
        OVERRUN("messages came faster than they could be read");

        private final String cause;

        Ending(String cause) {
            this.cause = cause;
        }

        public String cause() {
            return cause;
        }
    }

    /** Throws an {@link RtcException} if WebRTC is not available. */
    public Peer(Stack stack, Ice ice, ScheduledExecutorService thread, Listener listener) {
        this.thread = thread;
        this.listener = listener;
        this.natives = stack.join();
        this.callbacks = new Callbacks(this, natives.received);
        try {
            this.connection = natives.connect(ice.configuration(), callbacks);
        } catch (RuntimeException refused) {
            natives.leave();
            throw new RtcException("WebRTC refused its configuration: " + refused.getMessage());
        }
        this.negotiation = new Negotiation(connection, this::whileOpen);
        this.backlog = new Backlog(() -> closed ? 0 : channel().getBufferedAmount(), thread, () -> {
            if (!closed) {
                listener.drained();
            }
        });
    }

    /** Makes the channel. The offer has no candidates: the other side learns the address from this side's checks. */
    public CompletableFuture<String> offer(Reliability reliability) {
        callbacks.onDataChannel(connection.createDataChannel("pushbench", reliability.options()));
        return negotiation.describeOffer();
    }

    /** The answer has all of this side's candidates. The channel is the first that the other side makes. */
    public CompletableFuture<String> answer(String offer) {
        thread.schedule(() -> whileOpen(this::gathered), GATHERING_SECONDS, TimeUnit.SECONDS);
        return negotiation
                .take(RTCSdpType.OFFER, offer)
                .thenCompose(taken -> negotiation.describeAnswer())
                .thenCompose(described -> gathering)
                .thenApply(gathered -> connection.getLocalDescription().sdp);
    }

    public CompletableFuture<?> accept(String answer) {
        return closed
                ? CompletableFuture.failedFuture(new RtcException("the peer is closed"))
                : negotiation.take(RTCSdpType.ANSWER, answer);
    }

    public boolean isOpen() {
        return opened && !closed;
    }

    /** Whether the channel's buffered amount is low. If it is not, the listener will be told when it is. */
    public boolean isWritable() {
        return isOpen() && backlog.isLow();
    }

    /** At least the bytes that the library holds to send. {@link #stalledNanos} brings it up to date. */
    public long unsentBytes() {
        return backlog.atMostBytes();
    }

    /** For how long bytes have been waiting while the other side took none. Ask at intervals. */
    public long stalledNanos() {
        return isOpen() ? backlog.stalledNanos() : 0;
    }

    /** Sends UTF-8 if the channel is open, writable or not. The library closes a channel that it cannot send on. */
    public void send(byte[] message) {
        if (isOpen()) {
            try {
                // The library sends a buffer's whole array, whatever its limit.
                channel().send(new RTCDataChannelBuffer(ByteBuffer.wrap(message), false));
                backlog.add(message.length);
            } catch (Exception refused) {
                whileOpen(() -> end(Ending.CLOSED));
            }
        }
    }

    /** What the connection has carried so far. It never completes once the peer is closed. */
    public CompletableFuture<Packets> packets() {
        CompletableFuture<Packets> packets = new CompletableFuture<>();
        if (!closed) {
            connection.getStats(report -> whileOpen(() -> packets.complete(Packets.of(report))));
        }
        return packets;
    }

    /** Closes the channel behind what was sent. The listener is told once the other side has closed it too. */
    public void finish() {
        if (isOpen()) {
            channel().close();
        }
    }

    /** Drops what is unsent and frees the native objects. */
    public void close() {
        if (!closed) {
            closed = true;
            Handle forgotten = Handle.of(connection);
            connection.close();
            callbacks.release();
            forgotten.release();
            natives.leave();
        }
    }

    /** Any thread may call it. An exception would be fatal on the library's thread. */
    void whileOpen(Runnable task) {
        try {
            thread.execute(() -> {
                if (!closed) {
                    task.run();
                }
            });
        } catch (RejectedExecutionException shutDown) {
            // Nobody is left to tell.
        }
    }

    /** On the library's thread. After one message that found no room, none does, so that there is no hole. */
    boolean hasRoomFor(int bytes) {
        if (!overrun
                && (unreadBytes.addAndGet((long) bytes + BYTES_PER_UNREAD_MESSAGE) > MOST_UNREAD_BYTES
                        || !listener.hasRoomFor(bytes))) {
            overrun = true;
            whileOpen(() -> end(Ending.OVERRUN));
        }
        return !overrun;
    }

    void deliver(byte[] message, boolean binary, long arrivalNanos) {
        unreadBytes.addAndGet(-((long) message.length + BYTES_PER_UNREAD_MESSAGE));
        open();
        if (!closed) {
            listener.received(message, binary, arrivalNanos);
        }
    }

    void channelChanged(RTCDataChannelState state) {
        if (state == RTCDataChannelState.OPEN) {
            open();
        } else if (state == RTCDataChannelState.CLOSED) {
            end(Ending.CLOSED);
        }
    }

    private void open() {
        if (!opened) {
            opened = true;
            listener.opened();
        }
    }

    void gathered() {
        gathering.complete(true);
    }

    void end(Ending ending) {
        close();
        listener.ended(ending);
    }

    RTCDataChannel channel() {
        return requireNonNull(callbacks.channel());
    }
}
