package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("io.netty.channel.epoll.Epoll#isAvailable")
class DirectSocketTest extends ClientFixture {
    private final Noting handler = new Noting();
    private final List<Channel> channels = new CopyOnWriteArrayList<>();
    private volatile boolean direct = true;
    private final List<Long> arrivals = new CopyOnWriteArrayList<>();
    private DirectSocket socket;

    @ChannelHandler.Sharable
    private final class Noting extends SimpleChannelInboundHandler<ByteBuf> implements DirectSocket.Reader {
        @Override
        public boolean readsDirectly() {
            return direct;
        }

        @Override
        public void read(byte[] bytes, int length) {
            String text = new String(bytes, 0, length, US_ASCII);
            if (text.equals("bad")) {
                throw new IllegalStateException("unreadable");
            }
            arrivals.add(ReadClock.ofThisThread().arrivalNanos());
            events.add("direct " + text);
            if (text.equals("close all")) {
                channels.forEach(Channel::close);
            }
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            events.add("pipeline " + bytes.toString(US_ASCII));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            events.add("failed " + cause.getMessage());
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            events.add("closed");
        }
    }

    private RawConnection connect(ChannelHandler... between) throws Exception {
        Channel channel = new Bootstrap()
                .group(loop)
                .channel(EpollSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel fresh) {
                        fresh.pipeline().addLast(traffic).addLast(between).addLast(handler);
                    }
                })
                .connect(server.getLocalSocketAddress())
                .sync()
                .channel();
        channels.add(channel);
        socket = loop.submit(() -> DirectSocket.attach(channel.pipeline().context(handler), handler))
                .get();
        return accept();
    }

    @Test
    void bothPathsKeepTheOrderAndCountEachByteOnce() throws Exception {
        RawConnection peer = connect();

        peer.write("one");
        expect("direct one");
        direct = false;
        peer.write("two");
        expect("pipeline two");
        direct = true;
        peer.write("three");
        expect("direct three");
        peer.close();
        expect("closed");

        assertThat(traffic.counts()).isEqualTo(new Traffic.Counts(11, 0, 3, 1, 0, 1));
    }

    /** The lab takes its stalls to have held up only what the next turn of the loop reads. */
    @Test
    void whatDoesNotFitItsBufferIsReadInTheSameTurn() throws Exception {
        RawConnection peer = connect();
        String bufferful = "x".repeat(32 << 10);

        loop.submit(() -> {
            peer.write(bufferful + "rest");
            return null;
        });

        expect("direct " + bufferful, "pipeline rest");
    }

    @Test
    void aLoopThatIsBehindTimesABacklogFromWhenItCame() throws Exception {
        List<RawConnection> peers = new ArrayList<>();
        while (peers.size() < 2 * BatchedEpoll.BATCH) {
            peers.add(connect());
        }

        // Any packet out of order on this machine rightly spoils a try.
        await().pollInSameThread().until(() -> {
            arrivals.clear();
            long sentFrom = System.nanoTime();
            long behindUntil = loop.submit(() -> {
                        for (RawConnection peer : peers) {
                            peer.write("one");
                        }
                        return TimedReadsTest.fallBehind();
                    })
                    .get();
            expect(Collections.nCopies(peers.size(), "direct one").toArray(String[]::new));

            assertThat(arrivals).allMatch(arrival -> arrival > sentFrom);
            return arrivals.stream().allMatch(arrival -> arrival < behindUntil);
        });
    }

    @Test
    void aSocketThatIsClosedAfterItWasFoundReadyIsNotRead() throws Exception {
        RawConnection first = connect();
        RawConnection second = connect();

        loop.submit(() -> {
            first.write("close all");
            second.write("close all");
            return null;
        });

        expect("direct close all", "closed", "closed");
    }

    @Test
    void noHandlerIsPassedOver() throws Exception {
        connect(new ChannelInboundHandlerAdapter()).write("one");

        expect("pipeline one");
        assertThat(socket).isNull();
    }

    @Test
    void whatTheReaderThrowsGoesDownThePipeline() throws Exception {
        connect().write("bad");

        expect("failed unreadable");
    }

    @Test
    void aResetIsReportedWithItsCause() throws Exception {
        RawConnection peer = connect();
        peer.socket.setSoLinger(true, 0);

        peer.close();

        assertThat(next()).startsWith("failed").contains("reset");
        expect("closed");
    }

    @Test
    void itWritesAndCountsOnlyWhatWent() throws Exception {
        RawConnection peer = connect();

        assertThat(loop.submit(() -> socket.write(new byte[1 << 20])).get()).isZero();
        assertThat(loop.submit(() -> socket.write("poll".getBytes(US_ASCII))).get())
                .isEqualTo(4);

        assertThat(peer.in.readNBytes(4)).asString(US_ASCII).isEqualTo("poll");
        assertThat(traffic.counts().bytesOut()).isEqualTo(4);
    }

    @Test
    void anArrivalDoesNotWaitForALongQueueOfTasks() throws Exception {
        RawConnection peer = connect();

        loop.submit(() -> {
            for (int i = 0; i < 1000; i++) {
                loop.execute(() -> LockSupport.parkNanos(50_000));
            }
            loop.execute(() -> events.add("last task"));
            peer.write("one");
            return null;
        });

        expect("direct one", "last task");
    }
}
