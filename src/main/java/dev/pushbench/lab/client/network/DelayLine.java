package dev.pushbench.lab.client.network;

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

/** The bytes under way in one direction of one connection. They come out late, at a pacer, and in order. */
final class DelayLine {
    private final Channel channel;
    private final Pacer pacer;
    private final BiConsumer<ByteBuf, ChannelPromise> exit;
    private final Runnable afterExits;
    private final Queue<Chunk> chunks = new ArrayDeque<>(2);

    private @Nullable Future<?> timer;
    private long heldBytes;
    private boolean moving;

    private record Chunk(long dueNanos, ByteBuf bytes, ChannelPromise promise) {}

    DelayLine(Channel channel, Pacer pacer, BiConsumer<ByteBuf, ChannelPromise> exit, Runnable afterExits) {
        this.channel = channel;
        this.pacer = pacer;
        this.exit = exit;
        this.afterExits = afterExits;
    }

    void add(ByteBuf bytes, ChannelPromise promise) {
        heldBytes += bytes.readableBytes();
        chunks.add(new Chunk(System.nanoTime() + pacer.nextDelayNanos(), bytes, promise));
    }

    boolean isEmpty() {
        return chunks.isEmpty();
    }

    boolean hasRoom() {
        return heldBytes < pacer.windowBytes();
    }

    /** Lets out what is due, and comes back for the rest. */
    void move() {
        if (moving || timer != null) {
            return;
        }
        boolean any = false;
        moving = true;
        try {
            while (!chunks.isEmpty() && !pacer.isStopped() && channel.isOpen() && letOut(chunks.element())) {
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

    private boolean letOut(Chunk first) {
        int length = Math.min(first.bytes.readableBytes(), pacer.burstBytes());
        long through = pacer.throughAt(first.dueNanos, length);
        long wait = through - System.nanoTime();
        if (wait > 0) {
            timer = channel.eventLoop().schedule(this::onTime, wait, TimeUnit.NANOSECONDS);
            return false;
        }
        pacer.busyUntil(through);
        heldBytes -= length;
        if (length < first.bytes.readableBytes()) {
            exit.accept(first.bytes.readRetainedSlice(length), channel.voidPromise());
        } else {
            exit.accept(chunks.remove().bytes, first.promise);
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
        for (Chunk chunk = chunks.poll(); chunk != null; chunk = chunks.poll()) {
            chunk.bytes.release();
            if (!chunk.promise.isVoid()) {
                chunk.promise.tryFailure(new ClosedChannelException());
            }
        }
    }
}
