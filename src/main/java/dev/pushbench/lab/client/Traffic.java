package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.rtc.Packets;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.apiguardian.api.API;

/** Counts the connections and socket bytes of a group of clients. It sits first in each pipeline. */
@ChannelHandler.Sharable
public final class Traffic extends ChannelDuplexHandler {
    /** The open data channels. They have no pipeline, and count their messages here themselves. */
    private final Set<DatagramChannel> channels = ConcurrentHashMap.newKeySet();

    private final LongAdder bytesIn = new LongAdder();
    private final LongAdder bytesOut = new LongAdder();
    private final LongAdder reads = new LongAdder();
    private final LongAdder opened = new LongAdder();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();

    /** A channel over UDP. */
    @API(status = INTERNAL)
    public interface DatagramChannel {
        /** What UDP has carried beyond the messages themselves. Any thread may ask. */
        CompletableFuture<Packets> overhead();
    }

    /** The totals so far. */
    public record Counts(long bytesIn, long bytesOut, long reads, long opened, int open, int mostOpen) {}

    public Counts counts() {
        return new Counts(bytesIn.sum(), bytesOut.sum(), reads.sum(), opened.sum(), open.get(), mostOpen.get());
    }

    @API(status = INTERNAL)
    public void add(DatagramChannel channel) {
        channels.add(channel);
    }

    @API(status = INTERNAL)
    public void remove(DatagramChannel channel) {
        channels.remove(channel);
    }

    @API(status = INTERNAL)
    public void countMessage(int in, int out) {
        if (in > 0) {
            bytesIn.add(in);
            reads.increment();
        }
        if (out > 0) {
            bytesOut.add(out);
        }
    }

    /** What each open data channel has carried beyond its messages. It blocks, and leaves out any that closes meanwhile. */
    public Map<Object, Packets> channelOverhead() {
        Map<Object, Packets> overhead = new ConcurrentHashMap<>();
        CompletableFuture.allOf(channels.stream()
                        .map(channel -> channel.overhead().thenAccept(packets -> overhead.put(channel, packets)))
                        .toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, 10, TimeUnit.SECONDS)
                .join();
        return Map.copyOf(overhead);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        opened.increment();
        mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        context.fireChannelActive();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        open.decrementAndGet();
        context.fireChannelInactive();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        bytesIn.add(((ByteBuf) message).readableBytes());
        reads.increment();
        ReadClock clock = ReadClock.ofThisThread();
        clock.beginRead(System.nanoTime());
        try {
            context.fireChannelRead(message);
        } finally {
            clock.endRead();
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        bytesOut.add(((ByteBuf) message).readableBytes());
        context.write(message, promise);
    }
}
