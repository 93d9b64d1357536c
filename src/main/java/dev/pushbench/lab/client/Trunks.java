package dev.pushbench.lab.client;

import io.netty.channel.ChannelFuture;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One client's HTTP/2 connections, one for each server. Confined to its event loop. */
final class Trunks {
    private final Map<InetSocketAddress, Trunk> byServer = new HashMap<>(0);

    ChannelFuture openStream(Dialer dialer, Endpoint to) {
        Trunk trunk = byServer.get(to.address);
        if (trunk == null || !trunk.takesStreams()) {
            trunk = new Trunk(dialer, to);
            byServer.put(to.address, trunk);
        }
        return trunk.openStream();
    }

    /** The client leaves. A connection outlasts its streams, since a poller has none between two polls. */
    void close() {
        List<Trunk> open = List.copyOf(byServer.values());
        byServer.clear();
        open.forEach(Trunk::close);
    }
}
