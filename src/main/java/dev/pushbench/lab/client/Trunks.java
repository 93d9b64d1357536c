package dev.pushbench.lab.client;

import io.netty.channel.Channel;
import io.netty.util.concurrent.Promise;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's HTTP/2 connections, one for each origin and any that are going away. Confined to its event loop. */
final class Trunks {
    private final List<Trunk> all = new ArrayList<>(0);

    Promise<Channel> openStream(Dialer dialer, Endpoint to) {
        Trunk trunk = usable(to);
        if (trunk == null) {
            all.removeIf(Trunk::hasEnded);
            trunk = new Trunk(dialer, to);
            all.add(trunk);
        }
        return trunk.openStream();
    }

    /** Whether the next stream will use a connection that the server has already spoken on. */
    boolean isEstablished(Endpoint to) {
        Trunk trunk = usable(to);
        return trunk != null && trunk.isGreeted();
    }

    private @Nullable Trunk usable(Endpoint to) {
        for (Trunk trunk : all) {
            if (trunk.takesStreamsTo(to)) {
                return trunk;
            }
        }
        return null;
    }

    /** The client leaves. A connection outlasts its streams, since a poller has none between two polls. */
    void close() {
        List<Trunk> open = List.copyOf(all);
        all.clear();
        open.forEach(Trunk::close);
    }
}
