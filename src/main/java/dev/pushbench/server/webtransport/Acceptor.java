package dev.pushbench.server.webtransport;

import dev.pushbench.server.connection.Connections;
import dev.pushbench.server.connection.QuicLink;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http3.DefaultHttp3SettingsFrame;
import io.netty.handler.codec.http3.Http3ServerConnectionHandler;
import io.netty.handler.codec.http3.Http3Settings;
import io.netty.handler.codec.http3.Http3SettingsFrame;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Sets up each new QUIC connection for HTTP/3 with WebTransport. */
@ChannelHandler.Sharable
final class Acceptor extends ChannelInitializer<QuicChannel> {

    /** A connection takes memory from its first packet on, before anything is known about the sender. */
    private static final int MOST_WITHOUT_SESSION = 10_000;

    /** Each draft of WebTransport has its own setting: 2, which Chromium speaks, 7 to 12, and 13 on. */
    private static final List<Long> ONE_SESSION = List.of(0x2b603742L, 0xc671706aL, 0x14e9cd29L);

    private static final int LARGEST_HEADERS = 8192;

    private final Connections connections;
    private final SessionRoutes routes;
    private final int httpPort;
    private final Semaphore withoutSession = new Semaphore(MOST_WITHOUT_SESSION);

    Acceptor(Connections connections, SessionRoutes routes, int httpPort) {
        this.connections = connections;
        this.routes = routes;
        this.httpPort = httpPort;
    }

    @Override
    protected void initChannel(QuicChannel connection) {
        QuicLink link = connections.attachQuic(connection);
        if (!withoutSession.tryAcquire()) {
            link.closeNow();
            return;
        }
        Client client = new Client(link, withoutSession::release);
        ChannelHandler requests = new ChannelInitializer<QuicStreamChannel>() {
            @Override
            protected void initChannel(QuicStreamChannel stream) {
                stream.pipeline().addLast(new RequestStream(client, routes, httpPort));
            }
        };
        connection.pipeline().addLast(new Http3ServerConnectionHandler(requests, null, null, settings(), true), client);
    }

    private static Http3SettingsFrame settings() {
        Http3Settings settings = new Http3Settings((id, value) -> true)
                .maxFieldSectionSize(LARGEST_HEADERS)
                .enableConnectProtocol(true)
                .enableH3Datagram(true);
        ONE_SESSION.forEach(id -> settings.put(id, 1L));
        return new DefaultHttp3SettingsFrame(settings);
    }
}
