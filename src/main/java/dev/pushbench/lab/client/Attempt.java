package dev.pushbench.lab.client;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection in the life of a stream: it has a limited time to get in, and reports its end once. */
abstract class Attempt extends SimpleChannelInboundHandler<Object> {
    private final Dialer dialer;
    private final Lifeline lifeline;
    private @Nullable Future<Channel> connecting;
    private @Nullable Future<?> deadline;
    private boolean over;

    Attempt(Dialer dialer, Lifeline lifeline) {
        this.dialer = dialer;
        this.lifeline = lifeline;
    }

    /** Sends the opening request. */
    abstract void connected(Channel channel);

    /** What the client is waiting for while it is not yet in, as the end of a sentence. */
    abstract String awaited();

    /** Takes what arrives until the attempt is over. */
    abstract void read(ChannelHandlerContext context, Object message);

    void dial(Endpoint endpoint, ChannelHandler... before) {
        long patience = dialer.terms().patience().toSeconds();
        deadline = dialer.loop()
                .schedule(() -> end("no answer within " + patience + " s" + awaited()), patience, TimeUnit.SECONDS);
        Future<Channel> opening = dialer.connect(
                endpoint, Stream.concat(Stream.of(before), Stream.of(this)).toArray(ChannelHandler[]::new));
        connecting = opening;
        opening.addListener(opened -> {
            if (opened.isSuccess()) {
                connected(opening.getNow());
            } else {
                end(dialer.describe(opened.cause()));
            }
        });
    }

    void established() {
        stopClock();
        lifeline.established();
    }

    boolean isOver() {
        return over;
    }

    /** Returns whether the attempt was still going, in which case the caller must say what comes next. */
    boolean conclude() {
        boolean going = !over;
        over = true;
        stopClock();
        return going;
    }

    /** Concludes and closes. */
    boolean abandon() {
        boolean going = conclude();
        if (connecting != null && !connecting.cancel(false) && connecting.isSuccess()) {
            connecting.getNow().close();
        }
        return going;
    }

    /** The first cause given is the one reported. */
    void end(String cause) {
        if (abandon()) {
            lifeline.lost(cause);
        }
    }

    private void stopClock() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (!over) {
            read(context, message);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof InputLimitException)) {
            end(dialer.describe(cause));
        } else if (abandon()) {
            lifeline.lostForGood(dialer.describe(cause));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end("the server closed the connection" + awaited());
    }
}
