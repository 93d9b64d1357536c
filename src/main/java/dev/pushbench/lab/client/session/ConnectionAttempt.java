package dev.pushbench.lab.client.session;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One connection in the life of a stream: it has a limited time to get in, and reports its end once. */
@API(status = INTERNAL)
public abstract class ConnectionAttempt extends SimpleChannelInboundHandler<Object> {
    private final HttpConnector connector;
    private final ErrorText errors;
    private final AttemptListener listener;
    private @Nullable Future<Channel> connecting;
    private @Nullable Future<?> deadline;
    private boolean over;

    protected ConnectionAttempt(HttpConnector connector, ErrorText errors, AttemptListener listener) {
        this.connector = connector;
        this.errors = errors;
        this.listener = listener;
    }

    /** Sends the opening request. */
    protected abstract void connected(Channel channel);

    /** What the client is waiting for while it is not yet in, as the end of a sentence. */
    protected abstract String awaited();

    /** Takes what arrives until the attempt is over. */
    protected abstract void read(ChannelHandlerContext context, Object message);

    public void dial(Endpoint endpoint, ChannelHandler... before) {
        long patience = connector.sockets().patience().toSeconds();
        deadline = connector
                .sockets()
                .loop()
                .schedule(() -> end("no answer within " + patience + " s" + awaited()), patience, TimeUnit.SECONDS);
        Future<Channel> opening = connector.connect(
                endpoint, Stream.concat(Stream.of(before), Stream.of(this)).toArray(ChannelHandler[]::new));
        connecting = opening;
        opening.addListener(opened -> {
            if (opened.isSuccess()) {
                connected(opening.getNow());
            } else {
                end(errors.describe(opened.cause()));
            }
        });
    }

    protected void established() {
        stopClock();
        listener.established();
    }

    protected boolean isOver() {
        return over;
    }

    /** Returns whether the attempt was still going, in which case the caller must say what comes next. */
    protected boolean conclude() {
        boolean going = !over;
        over = true;
        stopClock();
        return going;
    }

    /** Concludes and closes. */
    public boolean abandon() {
        boolean going = conclude();
        if (connecting != null && !connecting.cancel(false) && connecting.isSuccess()) {
            connecting.getNow().close();
        }
        return going;
    }

    /** The first cause given is the one reported. */
    protected void end(String cause) {
        if (abandon()) {
            listener.lost(cause);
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
            end(errors.describe(cause));
        } else if (abandon()) {
            listener.lostForGood(errors.describe(cause));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end("the server closed the connection" + awaited());
    }
}
