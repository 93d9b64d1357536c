package dev.pushbench.lab.client.network;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.netns.ClientAddresses;
import dev.pushbench.lab.result.Distance;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One client's way to the server, which all its connections share. Only the client's event loop may use it. */
@API(status = INTERNAL)
public class NetworkLink {
    /** Left alone, the kernel would read megabytes ahead for a slow client, and hide it from the server. */
    private static final int RECEIVE_BUFFER_BYTES = 64 << 10;

    private final Distance distance;
    private final boolean losesPackets;
    private final boolean readsBadly;
    private final double bitsPerSecond;
    private final List<Channel> channels = new ArrayList<>(2);

    private final Pacer down;
    private final Pacer up;

    /** Only a client that {@code readsBadly} can be slowed or stalled. */
    public NetworkLink(Distance path, boolean readsBadly) {
        this.distance = path.ofBytes();
        this.losesPackets = path.actsOnPackets();
        this.readsBadly = readsBadly;
        this.bitsPerSecond = requireNonNullElse(distance.bitsPerSecond(), Double.POSITIVE_INFINITY);
        this.down = new Pacer(distance, bitsPerSecond);
        this.up = new Pacer(distance, bitsPerSecond);
    }

    /** The address that the client with this number must connect from to be on the path; null if any will do. */
    public @Nullable InetAddress sourceOf(int client) {
        return losesPackets ? ClientAddresses.of(client) : null;
    }

    /** Takes on a channel that is not yet connected, before any handler that looks at its bytes is added. */
    public void attach(Channel channel) {
        channels.add(channel);
        channel.closeFuture().addListener(closed -> channels.remove(channel));
        if (readsBadly || distance.bitsPerSecond() != null) {
            channel.config().setOption(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER_BYTES);
        }
        if (readsBadly || !distance.equals(Distance.NONE)) {
            channel.pipeline().addLast(new Shaper(down, up));
        }
    }

    public void readAt(double bitsPerSecond) {
        change(Math.min(bitsPerSecond, this.bitsPerSecond), this.bitsPerSecond);
    }

    /** The client neither reads nor writes, like a frozen tab. */
    public void stall() {
        change(0, 0);
    }

    public boolean isStalled() {
        return down.isStopped();
    }

    /** Ends a stall or slow reading. */
    public void restore() {
        change(bitsPerSecond, bitsPerSecond);
    }

    private void change(double downBitsPerSecond, double upBitsPerSecond) {
        down.set(downBitsPerSecond);
        up.set(upBitsPerSecond);
        List.copyOf(channels).stream()
                .map(channel -> channel.pipeline().get(Shaper.class))
                .filter(Objects::nonNull)
                .forEach(Shaper::paceChanged);
    }

    /** Resets the client's open connections. */
    public void cut() {
        for (Channel channel : List.copyOf(channels)) {
            if (channel.isActive()) {
                // Closed from next to the socket, it sends no farewell.
                channel.pipeline().firstContext().close();
                channel.pipeline().fireExceptionCaught(new LabException("the lab cut the connection"));
            }
        }
    }
}
