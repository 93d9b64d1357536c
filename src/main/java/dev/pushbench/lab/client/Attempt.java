package dev.pushbench.lab.client;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection in the life of a stream: it has a limited time to get in, and reports its end once. */
abstract class Attempt extends SimpleChannelInboundHandler<Object> {
    private final Dialer dialer;
    private final Lifeline lifeline;
    private @Nullable Future<?> deadline;
    private @Nullable String endCause;

    Attempt(Dialer dialer, Lifeline lifeline) {
        this.dialer = dialer;
        this.lifeline = lifeline;
    }

    /** Sends the opening request. */
    abstract void connected(Channel channel);

    /** What the client is waiting for while it is not yet in, as the end of a sentence. */
    abstract String awaited();

    Channel dial(Endpoint endpoint, ChannelHandler... before) {
        ChannelFuture connecting = dialer.connect(
                endpoint, Stream.concat(Stream.of(before), Stream.of(this)).toArray(ChannelHandler[]::new));
        Channel channel = connecting.channel();
        long patience = dialer.terms().patience().toSeconds();
        deadline = dialer.loop()
                .schedule(
                        () -> end(channel, "no answer within " + patience + " s" + awaited()),
                        patience,
                        TimeUnit.SECONDS);
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                connected(channel);
            } else {
                report(endCause != null ? endCause : dialer.describe(connected.cause()));
            }
        });
        return channel;
    }

    void established() {
        stopClock();
        lifeline.established();
    }

    /** The first cause given is the one reported. */
    void end(Channel channel, String cause) {
        if (endCause == null) {
            endCause = cause;
        }
        channel.close();
    }

    private void stopClock() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    private void report(String cause) {
        stopClock();
        lifeline.lost(cause);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        end(context.channel(), dialer.describe(cause));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        report(endCause != null ? endCause : "the server closed the connection" + awaited());
    }
}
