package dev.pushbench.lab.client.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.http.SocketDialer;
import dev.pushbench.lab.result.Distance;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One shaped connection, with a plain socket at its other end. Times are held to lower bounds only. */
@Timeout(60)
class ShaperTest {
    private static final Loops LOOPS = new Loops(1);

    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private Channel client;
    private Socket server;

    @AfterEach
    void disconnect() throws IOException {
        client.close().syncUninterruptibly();
        server.close();
    }

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private void connect(NetworkLink link) throws IOException {
        ChannelHandler reader = new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                received.writeBytes(ByteBufUtil.getBytes((ByteBuf) message));
                ((ByteBuf) message).release();
                // As a decoder does that wants the rest of a message.
                context.read();
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                ended.complete(null);
            }
        };
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            client = new Bootstrap()
                    .group(LOOPS.next())
                    .channel(SocketDialer.CHANNEL)
                    .handler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            link.attach(channel);
                            channel.pipeline().addLast(reader);
                        }
                    })
                    .connect(listener.getLocalSocketAddress())
                    .syncUninterruptibly()
                    .channel();
            server = listener.accept();
            server.setTcpNoDelay(true);
            server.setSendBufferSize(16 << 10);
        }
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    @Test
    void connectingTakesARoundTrip() throws IOException {
        long start = System.nanoTime();
        connect(new NetworkLink(new Distance(300, 0, null), false));

        assertThat(since(start)).isGreaterThanOrEqualTo(Duration.ofMillis(300));
    }

    @Test
    void jitterReordersNothingAndTheCloseComesLast() throws IOException {
        connect(new NetworkLink(new Distance(80, 80, null), false));
        byte[] sent = noise(2000);

        for (int at = 0; at < sent.length; at += 20) {
            server.getOutputStream().write(sent, at, 20);
            client.writeAndFlush(Unpooled.wrappedBuffer(sent, at, 20));
            LOOPS.catchUp();
        }
        assertThat(server.getInputStream().readNBytes(sent.length)).isEqualTo(sent);
        server.getOutputStream().write(1);
        server.close();

        ended.join();
        assertThat(received.toByteArray()).startsWith(sent).hasSize(sent.length + 1);
    }

    @Test
    void aCapHoldsTheServerBack() throws IOException {
        connect(new NetworkLink(new Distance(10, 0, 16e6), false));
        byte[] sent = noise(1_500_000);

        long start = System.nanoTime();
        server.getOutputStream().write(sent);
        int underWay = sent.length - received.size();
        server.close();

        ended.join();
        assertThat(underWay).isLessThan(400_000);
        assertThat(since(start)).isGreaterThanOrEqualTo(Duration.ofMillis(750));
        assertThat(received.toByteArray()).isEqualTo(sent);
    }

    @Test
    void aCapHoldsTheSenderBack() throws Exception {
        connect(new NetworkLink(new Distance(0, 0, 2e6), false));
        byte[] sent = noise(50_000);

        long start = System.nanoTime();
        Future<Boolean> writable = client.eventLoop().submit(() -> {
            client.writeAndFlush(Unpooled.wrappedBuffer(sent));
            return client.isWritable();
        });

        assertThat(writable.get()).isFalse();
        assertThat(server.getInputStream().readNBytes(sent.length)).isEqualTo(sent);
        assertThat(since(start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
        assertThat(client.eventLoop().submit(client::isWritable).get()).isTrue();
    }

    @Test
    void aStalledClientNoticesNothingUntilItRelents() throws Exception {
        NetworkLink link = new NetworkLink(Distance.NONE, true);
        connect(link);
        client.eventLoop().submit(link::stall).get();

        server.getOutputStream().write(noise(100));
        server.close();
        assertThatThrownBy(() -> ended.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(received.size()).isZero();

        client.eventLoop().execute(link::restore);
        ended.join();
        assertThat(received.toByteArray()).isEqualTo(noise(100));
    }
}
