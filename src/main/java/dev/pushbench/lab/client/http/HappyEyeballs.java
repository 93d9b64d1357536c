package dev.pushbench.lab.client.http;

import dev.pushbench.lab.LabException;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Connects to whichever of a host's addresses answers first, giving each a head start on the next (RFC 8305). */
final class HappyEyeballs {
    private static final long HEAD_START_MILLIS = 250;

    private final Bootstrap bootstrap;
    private final EventLoop loop;
    private final Endpoint to;
    private final List<InetAddress> addresses;
    private final @Nullable InetAddress source;
    private final Promise<Channel> winner;
    private final List<ChannelFuture> attempts = new ArrayList<>(1);

    private HappyEyeballs(Bootstrap bootstrap, EventLoop loop, Endpoint to, @Nullable InetAddress source) {
        this.bootstrap = bootstrap;
        this.loop = loop;
        this.to = to;
        this.source = source;
        this.addresses = source == null
                ? to.addresses.inOrder()
                : to.addresses.inOrder().stream()
                        .filter(source.getClass()::isInstance)
                        .toList();
        this.winner = loop.newPromise();
    }

    /** Only on the loop. Cancelling the promise closes what is under way. */
    static Promise<Channel> connect(Bootstrap bootstrap, EventLoop loop, Endpoint to, @Nullable InetAddress source) {
        HappyEyeballs race = new HappyEyeballs(bootstrap, loop, to, source);
        if (race.addresses.isEmpty()) {
            return race.winner.setFailure(new LabException("the host " + to.host
                    + (to.addresses.inOrder().isEmpty()
                            ? " is unknown"
                            : " has no address of the same IP version as source-addresses")));
        }
        race.winner.addListener(decided -> race.closeLosers());
        race.start(0);
        return race.winner;
    }

    private void start(int index) {
        if (winner.isDone() || index != attempts.size() || index == addresses.size()) {
            return;
        }
        ChannelFuture attempt = bootstrap.connect(
                new InetSocketAddress(addresses.get(index), to.port),
                source == null ? null : new InetSocketAddress(source, 0));
        attempts.add(attempt);
        if (index + 1 < addresses.size()) {
            loop.schedule(() -> start(index + 1), HEAD_START_MILLIS, TimeUnit.MILLISECONDS);
        }
        attempt.addListener(done -> {
            if (!done.isSuccess()) {
                start(index + 1);
                if (attempts.size() == addresses.size() && attempts.stream().allMatch(each -> each.cause() != null)) {
                    winner.tryFailure(attempts.get(0).cause());
                }
            } else if (winner.trySuccess(attempt.channel())) {
                to.addresses.prefer(addresses.get(index));
            }
        });
    }

    private void closeLosers() {
        for (ChannelFuture attempt : attempts) {
            // A socket that could not even be made has nothing to close.
            if (!attempt.channel().equals(winner.getNow()) && attempt.channel().isRegistered()) {
                attempt.channel().close();
            }
        }
    }
}
