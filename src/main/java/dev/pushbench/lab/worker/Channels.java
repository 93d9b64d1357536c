package dev.pushbench.lab.worker;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jgroups.JChannel;
import org.jgroups.logging.LogFactory;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.FRAG2;
import org.jgroups.protocols.TCP;
import org.jgroups.protocols.TCPPING;
import org.jgroups.protocols.UFC;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.util.TLS;
import org.jgroups.util.TLSClientAuth;
import org.jspecify.annotations.Nullable;

/**
 * The JGroups stack. Each worker leads a cluster of its own, which a controller joins. So a worker needs to know nobody,
 * and workers never talk to each other.
 */
final class Channels {
    static final String CLUSTER = "pushbench";

    /** A saturated generator is late with its heartbeats by seconds. A closed socket is noticed at once. */
    static final Duration SILENCE = Duration.ofSeconds(15);

    private static final int HEARTBEAT_MILLIS = 1000;
    private static final int HANDSHAKE_MILLIS = 10_000;
    private static final int LARGEST_PACKET = 1 << 20;

    static {
        // The lab says what went wrong in its own words, and a library's log could show a secret.
        LogFactory.useNoopLogger(true);
    }

    private Channels() {}

    /** Not yet connected. It looks for a cluster only at the peers. */
    static JChannel open(InetSocketAddress local, List<InetSocketAddress> peers, @Nullable SSLContext tls)
            throws Exception {
        TCP tcp = new TCP();
        tcp.setBindAddress(local.getAddress()).setBindPort(1).setPortRange(0);
        tcp.tcpNodelay(true)
                .enableSuspectEvents(true)
                .setSockConnTimeout(HANDSHAKE_MILLIS)
                .setPeerAddrReadTimeout(HANDSHAKE_MILLIS)
                .setMaxLength(LARGEST_PACKET);
        if (tls != null) {
            tcp.tls(new TLS()
                    .enabled(true)
                    .setSSLContext(tls)
                    .setProtocols(new String[] {"TLSv1.3"})
                    .setClientAuth(TLSClientAuth.NEED));
        }
        TCPPING discovery = new TCPPING();
        discovery.setInitialHosts(peers).setPortRange(0);
        FD_ALL3 heartbeats = new FD_ALL3();
        heartbeats.setTimeout(SILENCE.toMillis()).setInterval(HEARTBEAT_MILLIS);
        GMS membership = new GMS()
                .printLocalAddress(false)
                .setJoinTimeout(peers.isEmpty() ? 1 : HANDSHAKE_MILLIS / 2)
                .setMaxJoinAttempts(2);
        JChannel channel = new JChannel(
                tcp,
                discovery,
                heartbeats,
                new VERIFY_SUSPECT2(),
                new NAKACK2().useMcastXmit(false),
                new UNICAST3(),
                new STABLE(),
                membership,
                new UFC(),
                new FRAG2());
        // Its diagnostics would listen to multicast once it connects, and take commands from anyone.
        tcp.getDiagnosticsHandler().setEnabled(false);
        // Given earlier, port 0 would be refused for fear that nobody could find the member.
        tcp.setBindPort(local.getPort());
        return channel;
    }
}
