package dev.pushbench.lab.client.http;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;

/** Every address of one host, led by the one that last took a connection. Any thread may use it. */
final class HostAddresses {
    private volatile List<InetAddress> inOrder;

    HostAddresses(List<InetAddress> addresses) {
        this.inOrder = List.copyOf(addresses);
    }

    /** Empty if the host is unknown. */
    List<InetAddress> inOrder() {
        return inOrder;
    }

    void prefer(InetAddress address) {
        List<InetAddress> known = inOrder;
        if (!known.get(0).equals(address)) {
            inOrder =
                    Stream.concat(Stream.of(address), known.stream()).distinct().toList();
        }
    }
}
