package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.http3.DefaultHttp3Headers;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.DefaultHttp3SettingsFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3ClientConnectionHandler;
import io.netty.handler.codec.http3.Http3DataFrame;
import io.netty.handler.codec.http3.Http3Headers;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3RequestStreamInboundHandler;
import io.netty.handler.codec.http3.Http3Settings;
import io.netty.handler.codec.http3.Http3SettingsFrame;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClientCodecBuilder;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamFrame;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.handler.ssl.util.FingerprintTrustManagerFactory;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A WebTransport client. It shares only Netty's codecs with the server, and pins the certificate as a page would. */
final class WebTransportClient extends Subscriber {

    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("test-quic", true), NioIoHandler.newFactory());
    private static final byte[] ONE_WAY = {0x40, 0x54, 0};
    private static final byte[] TWO_WAY = {0x40, 0x41, 0};

    /** What the service sent, and on which stream, or {@link #DATAGRAM}. A line keeps its line break. */
    record Arrival(long stream, String text) {}

    static final long DATAGRAM = -1;

    record Answer(Http3Headers headers, CompletableFuture<byte[]> body) {
        int status() {
            return Integer.parseInt(headers.status().toString());
        }
    }

    final QuicChannel connection;
    final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();

    /** While set, every packet from the service is lost. */
    volatile boolean deaf;

    private final Channel socket;
    private final String authority;
    private final List<QuicStreamChannel> lasting = new CopyOnWriteArrayList<>();
    private final Map<Long, JsonNode> early = new HashMap<>();
    private QuicStreamChannel request;
    private Answer answer;
    private long expected = -1;

    WebTransportClient(Service service, String... headers) {
        this(service, UnaryOperator.identity(), headers);
    }

    /** The headers are those for asking where to connect. */
    WebTransportClient(Service service, UnaryOperator<QuicClientCodecBuilder> tuning, String... headers) {
        JsonNode where = Service.json(service.get("/webtransport", headers).body());
        authority = URI.create(where.get("url").asString()).getAuthority();
        QuicSslContext tls = QuicSslContextBuilder.forClient()
                .trustManager(FingerprintTrustManagerFactory.builder("SHA-256")
                        .fingerprints(where.get("certificateHash").asString())
                        .build())
                .endpointIdentificationAlgorithm(null)
                .applicationProtocols("h3")
                .build();
        ChannelHandler codec = tuning.apply(Http3.newQuicClientCodecBuilder()
                        .sslContext(tls)
                        .initialMaxData(1 << 20)
                        .initialMaxStreamDataBidirectionalLocal(1 << 16)
                        .initialMaxStreamDataUnidirectional(1 << 18)
                        .initialMaxStreamsBidirectional(1)
                        .initialMaxStreamsUnidirectional(100)
                        .maxSendUdpPayloadSize(1400)
                        .datagram(4096, 4096))
                .build();
        socket = new Bootstrap()
                .group(LOOP)
                .channel(NioDatagramChannel.class)
                .option(ChannelOption.SO_RCVBUF, 4 << 20)
                .handler(codec)
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
        socket.pipeline().addFirst(new Ear());
        Http3SettingsFrame settings = new DefaultHttp3SettingsFrame(new Http3Settings().enableH3Datagram(true));
        connection = await(QuicChannel.newBootstrap(socket)
                .handler(new ChannelInitializer<QuicChannel>() {
                    @Override
                    protected void initChannel(QuicChannel quic) {
                        quic.pipeline()
                                .addLast(
                                        new Http3ClientConnectionHandler(
                                                null, null, type -> new OneWay(), settings, true),
                                        new DatagramReader());
                    }
                })
                .remoteAddress(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(), where.get("port").asInt()))
                .connect());
    }

    WebTransportClient open(String path, String... headers) {
        assertThat(ask(path, headers).status()).isEqualTo(200);
        return this;
    }

    Answer ask(String path, String... headers) {
        Http3Headers sent = new DefaultHttp3Headers()
                .method("CONNECT")
                .scheme("https")
                .authority(authority)
                .path(path)
                .set(":protocol", "webtransport");
        for (int i = 0; i < headers.length; i += 2) {
            sent.set(headers[i], headers[i + 1]);
        }
        AnswerReader reader = new AnswerReader();
        QuicStreamChannel stream = await(Http3.newRequestStream(connection, reader));
        stream.writeAndFlush(new DefaultHttp3HeadersFrame(sent));
        Answer given = new Answer(await(reader.headers), reader.body);
        if (request == null) {
            request = stream;
            answer = given;
        }
        return given;
    }

    QuicStreamChannel twoWay() {
        return twoWay(new ChannelInboundHandlerAdapter());
    }

    QuicStreamChannel twoWay(ChannelHandler reader) {
        QuicStreamChannel stream = await(connection.createStream(QuicStreamType.BIDIRECTIONAL, reader));
        stream.writeAndFlush(Unpooled.wrappedBuffer(TWO_WAY));
        return stream;
    }

    QuicStreamChannel oneWay(byte[] beginning) {
        QuicStreamChannel stream = await(connection.createStream(QuicStreamType.UNIDIRECTIONAL, null));
        stream.writeAndFlush(Unpooled.copiedBuffer(ONE_WAY, beginning));
        return stream;
    }

    void sendStream(byte[] message) {
        finish(oneWay(message));
    }

    /** Netty's shutdownOutput() would end the stream ahead of the writes that wait. */
    static void finish(QuicStreamChannel stream) {
        stream.writeAndFlush(QuicStreamFrame.EMPTY_FIN);
    }

    void sendDatagram(byte[] message) {
        connection.writeAndFlush(Unpooled.copiedBuffer(new byte[] {0}, message));
    }

    static void write(QuicStreamChannel stream, String text) {
        stream.writeAndFlush(Unpooled.copiedBuffer(text, UTF_8));
    }

    static String line(String data) {
        return JsonMapper.shared().createObjectNode().put("data", data) + "\n";
    }

    /** The stream of the notices, once something has come on it. */
    QuicStreamChannel notices() {
        return lasting.get(0);
    }

    /** Ends the session as a browser does, and leaves the connection to the service. */
    void endSession() {
        request.shutdownOutput();
    }

    Arrival nextArrival() {
        try {
            Arrival arrival = arrivals.poll(Service.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(arrival)
                    .as("the next message; connection open: %s", connection.isOpen())
                    .isNotNull();
            return arrival;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Puts messages that came on streams of their own back in order. Any other must come in order. */
    @Override
    JsonNode next() {
        while (!early.containsKey(expected)) {
            Arrival arrival = nextArrival();
            JsonNode json = Service.json(arrival.text);
            if (json.has("cursor")) {
                expected = numberOf(json.get("cursor")) + 1;
            }
            if (json.has("notice")
                    || arrival.stream == DATAGRAM
                    || arrival.stream == notices().streamId()) {
                return json;
            }
            assertThat(early.put(numberOf(json.get("id")), json))
                    .as("an earlier copy")
                    .isNull();
        }
        return early.remove(expected++);
    }

    private static long numberOf(JsonNode cursor) {
        return Long.parseLong(cursor.asString().replaceFirst(".*-", ""));
    }

    void expectClosed(int code, String reason) {
        ByteBuf capsule = Unpooled.wrappedBuffer(await(answer.body));
        assertThat(capsule.readUnsignedShort()).as("the capsule's type").isEqualTo(0x6843);
        int length = capsule.getByte(2) < 0x40 ? capsule.readByte() : capsule.readShort() & 0x3fff;
        assertThat(capsule.readableBytes()).isEqualTo(length);
        assertThat(capsule.readInt() + " " + capsule.toString(UTF_8))
                .startsWith(code + " ")
                .contains(reason);
    }

    @Override
    public void close() {
        connection.close().awaitUninterruptibly();
        socket.close().awaitUninterruptibly();
    }

    static <T> T await(Future<T> result) {
        try {
            return result.get(Service.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class Ear extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object packet) {
            if (deaf) {
                ReferenceCountUtil.release(packet);
            } else {
                ctx.fireChannelRead(packet);
            }
        }
    }

    private final class DatagramReader extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext ctx, ByteBuf datagram) {
            assertThat(datagram.readByte()).as("the session").isZero();
            arrivals.add(new Arrival(DATAGRAM, datagram.toString(UTF_8)));
        }
    }

    private final class OneWay extends SimpleChannelInboundHandler<ByteBuf> {
        /** The service's first stream is HTTP/3's control stream, and this is its second. */
        private static final long FIRST = 7;

        private final ByteArrayOutputStream line = new ByteArrayOutputStream();
        private boolean named;

        @Override
        protected void channelRead0(ChannelHandlerContext ctx, ByteBuf bytes) {
            QuicStreamChannel stream = (QuicStreamChannel) ctx.channel();
            if (!named && bytes.isReadable()) {
                named = true;
                assertThat(bytes.readByte()).as("the session").isZero();
                if (stream.streamId() == FIRST) {
                    lasting.add(stream);
                }
            }
            while (bytes.isReadable()) {
                int end = bytes.bytesBefore((byte) '\n');
                line.writeBytes(ByteBufUtil.getBytes(bytes.readSlice(end < 0 ? bytes.readableBytes() : end + 1)));
                if (end >= 0) {
                    handOver(stream);
                }
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            if (event instanceof ChannelInputShutdownEvent) {
                if (line.size() > 0) {
                    handOver((QuicStreamChannel) ctx.channel());
                }
                ctx.close();
            }
        }

        private void handOver(QuicStreamChannel stream) {
            arrivals.add(new Arrival(stream.streamId(), line.toString(UTF_8)));
            line.reset();
        }
    }

    private static final class AnswerReader extends Http3RequestStreamInboundHandler {
        final CompletableFuture<Http3Headers> headers = new CompletableFuture<>();
        final CompletableFuture<byte[]> body = new CompletableFuture<>();
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        protected void channelRead(ChannelHandlerContext ctx, Http3HeadersFrame frame) {
            headers.complete(frame.headers());
        }

        @Override
        protected void channelRead(ChannelHandlerContext ctx, Http3DataFrame frame) {
            bytes.writeBytes(ByteBufUtil.getBytes(frame.content()));
            frame.release();
        }

        @Override
        protected void channelInputClosed(ChannelHandlerContext ctx) {
            body.complete(bytes.toByteArray());
            ctx.close();
        }
    }
}
