package dev.pushbench.server.webtransport;

import dev.pushbench.server.config.Settings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.quic.QuicCodecDispatcher;
import io.netty.handler.codec.quic.QuicCongestionControlAlgorithm;
import io.netty.handler.codec.quic.QuicConnectionIdGenerator;
import java.util.concurrent.TimeUnit;

/** Gives each UDP socket its QUIC codec, and passes a packet to the socket that has its connection. */
final class QuicCodecs extends QuicCodecDispatcher {

    static final int LARGEST_PACKET_RECEIVED = 1500;

    /** Every path that carries QUIC carries this much. */
    private static final int LARGEST_PACKET_SENT = 1200;

    private static final int STREAM_WINDOW_BYTES = 256 * 1024;
    private static final int CONNECTION_WINDOW_BYTES = 1024 * 1024;
    private static final int CLIENT_ONE_WAY_STREAMS = 256;
    private static final int CLIENT_TWO_WAY_STREAMS = 32;

    private final Settings settings;
    private final Certificates certificates;
    private final ChannelHandler acceptor;

    QuicCodecs(Settings settings, Certificates certificates, ChannelHandler acceptor) {
        this.settings = settings;
        this.certificates = certificates;
        this.acceptor = acceptor;
    }

    @Override
    protected void initChannel(Channel socket, int idLength, QuicConnectionIdGenerator ids) {
        // It starts anew with the first packet left unanswered, and must outlast the silence between heartbeats.
        long idleMillis = Math.max(
                settings.stallTimeout().toMillis(), 2 * settings.heartbeat().toMillis());
        socket.pipeline()
                .addLast(Http3.newQuicServerCodecBuilder()
                        .localConnectionIdLength(idLength)
                        .connectionIdAddressGenerator(ids)
                        .sslEngineProvider(
                                connection -> certificates.current().context().newEngine(connection.alloc()))
                        .congestionControlAlgorithm(QuicCongestionControlAlgorithm.valueOf(
                                settings.webtransport().congestionControl().name()))
                        .maxIdleTimeout(idleMillis, TimeUnit.MILLISECONDS)
                        .maxSendUdpPayloadSize(LARGEST_PACKET_SENT)
                        .maxRecvUdpPayloadSize(LARGEST_PACKET_RECEIVED)
                        .initialMaxData(CONNECTION_WINDOW_BYTES)
                        .initialMaxStreamDataBidirectionalRemote(STREAM_WINDOW_BYTES)
                        .initialMaxStreamDataUnidirectional(STREAM_WINDOW_BYTES)
                        .initialMaxStreamsBidirectional(CLIENT_TWO_WAY_STREAMS)
                        .initialMaxStreamsUnidirectional(CLIENT_ONE_WAY_STREAMS)
                        .datagram(Datagrams.QUEUE_LENGTH, Datagrams.QUEUE_LENGTH)
                        .handler(acceptor)
                        .build());
    }
}
