package dev.pushbench.server.webtransport;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.connection.Connections;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.topic.CapacityException;
import io.netty.handler.codec.quic.Quic;
import io.netty.util.NetUtil;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.Locale;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Opens the UDP port once the HTTP port is known, and tells clients how to reach it or why they cannot. */
@Component
@API(status = INTERNAL)
public final class WebTransportServer {

    private static final Logger log = LoggerFactory.getLogger(WebTransportServer.class);

    private final Settings settings;
    private final ServerProperties http;
    private final SslBundles bundles;
    private final UdpSockets sockets;
    private final Connections connections;
    private final SessionRoutes routes;
    private volatile @Nullable Listener listener;

    private record Listener(InetSocketAddress address, Certificates certificates) {}

    WebTransportServer(
            Settings settings,
            ServerProperties http,
            SslBundles bundles,
            UdpSockets sockets,
            Connections connections,
            SessionRoutes routes) {
        this.settings = settings;
        this.http = http;
        this.bundles = bundles;
        this.sockets = sockets;
        this.connections = connections;
        this.routes = routes;
    }

    @EventListener
    void listen(WebServerInitializedEvent event) {
        if (!settings.webtransport().enabled() || listener != null) {
            return;
        }
        if (!Quic.isAvailable()) {
            log.warn("{}", missingLibrary());
            return;
        }
        int httpPort = event.getWebServer().getPort();
        Certificates certificates = Certificates.of(http.getSsl(), bundles);
        QuicCodecs codecs = new QuicCodecs(settings, certificates, new Acceptor(connections, routes, httpPort));
        InetSocketAddress address = freeAddress(httpPort);
        sockets.open(address, codecs);
        listener = new Listener(address, certificates);
        log.info("WebTransport started on UDP port {}", address.getPort());
    }

    /** The sockets share their port, and would share it with another process too if this did not ask for it alone first. */
    private InetSocketAddress freeAddress(int httpPort) {
        Integer chosen = settings.webtransport().port();
        int port = chosen != null ? chosen : httpPort;
        try {
            try {
                return probe(port);
            } catch (SocketException taken) {
                if (chosen == null && Integer.valueOf(0).equals(http.getPort())) {
                    return probe(0);
                }
                throw taken;
            }
        } catch (SocketException e) {
            throw new IllegalStateException(
                    "Cannot open UDP port " + port + " for WebTransport (" + e.getMessage()
                            + "); set pushbench.webtransport.port to a free one",
                    e);
        }
    }

    private InetSocketAddress probe(int port) throws SocketException {
        try (DatagramSocket socket = new DatagramSocket(new InetSocketAddress(http.getAddress(), port))) {
            return new InetSocketAddress(http.getAddress(), socket.getLocalPort());
        }
    }

    private static String missingLibrary() {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(Quic.unavailabilityCause());
        return "WebTransport is unavailable, since Netty's native QUIC library (netty-codec-native-quic) did not load on "
                + System.getProperty("os.name") + " " + System.getProperty("os.arch") + ": " + cause;
    }

    /** The answer to {@code GET /webtransport} for a client that knows the service by this name. */
    public String describe(@Nullable String host) {
        if (!settings.webtransport().enabled()) {
            throw new Refusal(
                    HttpStatus.NOT_IMPLEMENTED, "WebTransport is turned off; set pushbench.webtransport.enabled=true");
        }
        if (!Quic.isAvailable()) {
            throw new Refusal(HttpStatus.NOT_IMPLEMENTED, missingLibrary());
        }
        Listener open = listener;
        if (open == null) {
            throw new CapacityException("The UDP port for WebTransport is not open yet");
        }
        InetSocketAddress address = open.address;
        Certificates.Identity identity = open.certificates.current();
        // A browser takes localhost for ::1, and tries no second address over UDP.
        boolean byAddress = host == null || (host.equalsIgnoreCase("localhost") && identity.selfSigned());
        String authority = !byAddress
                ? host + ":" + address.getPort()
                : address.getAddress().isAnyLocalAddress()
                        ? "127.0.0.1:" + address.getPort()
                        : NetUtil.toSocketAddressString(
                                NetUtil.toAddressString(address.getAddress()), address.getPort());
        return JsonMapper.shared()
                .createObjectNode()
                .put("url", "https://" + authority)
                .put("port", address.getPort())
                .put("certificateHash", identity.sha256())
                .put("selfSigned", identity.selfSigned())
                .put(
                        "congestionControl",
                        settings.webtransport().congestionControl().name().toLowerCase(Locale.ROOT))
                .toString();
    }
}
