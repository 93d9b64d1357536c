package dev.pushbench.lab.client.webtransport;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http3.DefaultHttp3SettingsFrame;
import io.netty.handler.codec.http3.Http3ClientConnectionHandler;
import io.netty.handler.codec.http3.Http3Settings;
import io.netty.handler.codec.http3.Http3SettingsFrame;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.util.List;
import java.util.function.Consumer;

/** HTTP/3 with WebTransport's settings, where a stream of the server's may belong to either. */
final class Http3Session extends Http3ClientConnectionHandler {
    /** What a session's one-way and two-way streams begin with. */
    static final long ONE_WAY = 0x54;

    static final long TWO_WAY = 0x41;

    /** Drafts 2, 7 and 13 each have a setting of their own, and servers know one or another. */
    private static final List<Long> DRAFT_SETTINGS = List.of(0x2b603742L, 0xc671706aL, 0x14e9cd29L);

    private static final int LARGEST_HEADERS = 64 << 10;

    private final Inbound inbound;

    /** The listener hears whether the server's settings allow WebTransport. */
    Http3Session(Inbound inbound, Consumer<Boolean> onSettings) {
        super(settingsReader(onSettings), null, null, settings(), true, Http3Session::isDraftSetting);
        this.inbound = inbound;
    }

    private static boolean isDraftSetting(long id, Long value) {
        return DRAFT_SETTINGS.contains(id);
    }

    private static Http3SettingsFrame settings() {
        Http3Settings settings = new Http3Settings(Http3Session::isDraftSetting)
                .maxFieldSectionSize(LARGEST_HEADERS)
                .enableConnectProtocol(true)
                .enableH3Datagram(true);
        DRAFT_SETTINGS.forEach(id -> settings.put(id, 1L));
        return new DefaultHttp3SettingsFrame(settings);
    }

    private static ChannelHandler settingsReader(Consumer<Boolean> onSettings) {
        return new SimpleChannelInboundHandler<Object>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, Object frame) {
                if (frame instanceof Http3SettingsFrame theirs) {
                    onSettings.accept(Boolean.TRUE.equals(theirs.settings().connectProtocolEnabled())
                            || DRAFT_SETTINGS.stream()
                                    .anyMatch(id -> theirs.settings().getOrDefault(id, 0) > 0));
                }
            }
        };
    }

    @Override
    protected void initBidirectionalStream(ChannelHandlerContext context, QuicStreamChannel stream) {
        StreamReader.ofServer(stream, inbound, TWO_WAY, () -> super.initBidirectionalStream(context, stream));
    }

    @Override
    protected void initUnidirectionalStream(ChannelHandlerContext context, QuicStreamChannel stream) {
        StreamReader.ofServer(stream, inbound, ONE_WAY, () -> super.initUnidirectionalStream(context, stream));
    }
}
