package dev.pushbench.lab.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPromise;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The bytes under way in one direction of one connection. They come out late, at a pace, and in order. */
final class Lane {
    private final Channel channel;
    private final Pace pace;
    private final BiConsumer<ByteBuf, ChannelPromise> exit;
    private final Runnable afterExits;
    private final Queue<Parcel> parcels = new ArrayDeque<>(2);

    private @Nullable Future<?> timer;
    private long heldBytes;
    private boolean moving;

    private record Parcel(long dueNanos, ByteBuf bytes, ChannelPromise promise) {}

    Lane(Channel channel, Pace pace, BiConsumer<ByteBuf, ChannelPromise> exit, Runnable afterExits) {
        this.channel = channel;
        this.pace = pace;
        this.exit = exit;
        this.afterExits = afterExits;
    }

    void add(ByteBuf bytes, ChannelPromise promise) {
        heldBytes += bytes.readableBytes();
        parcels.add(new Parcel(System.nanoTime() + pace.nextDelayNanos(), bytes, promise));
    }

    boolean isEmpty() {
        return parcels.isEmpty();
    }

    boolean hasRoom() {
        return heldBytes < pace.windowBytes();
    }

    /** Lets out what is due, and comes back for the rest. */
    void move() {
        if (moving || timer != null) {
            return;
        }
        boolean any = false;
        moving = true;
        try {
            while (!parcels.isEmpty() && !pace.isStopped() && channel.isOpen() && letOut(parcels.element())) {
                any = true;
            }
        } finally {
            moving = false;
        }
        if (any) {
            afterExits.run();
        }
    }

    /** Moves without waiting for the time that was set. */
    void wake() {
        stopTimer();
        move();
    }

    private boolean letOut(Parcel first) {
        int length = Math.min(first.bytes.readableBytes(), pace.burstBytes());
        long through = pace.throughAt(first.dueNanos, length);
        long wait = through - System.nanoTime();
        if (wait > 0) {
            timer = channel.eventLoop().schedule(this::onTime, wait, TimeUnit.NANOSECONDS);
            return false;
        }
        pace.busyUntil(through);
        heldBytes -= length;
        if (length < first.bytes.readableBytes()) {
            exit.accept(first.bytes.readRetainedSlice(length), channel.voidPromise());
        } else {
            exit.accept(parcels.remove().bytes, first.promise);
        }
        return true;
    }

    private void onTime() {
        timer = null;
        move();
    }

    private void stopTimer() {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }

    void discard() {
        stopTimer();
        heldBytes = 0;
        for (Parcel parcel = parcels.poll(); parcel != null; parcel = parcels.poll()) {
            parcel.bytes.release();
            if (!parcel.promise.isVoid()) {
                parcel.promise.tryFailure(new ClosedChannelException());
            }
        }
    }
}
