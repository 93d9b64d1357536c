package dev.pushbench.lab.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.epoll.Native;
import io.netty.channel.unix.FileDescriptor;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BatchedEpollTest {
    /** Like the socket of a client that the server keeps filling. */
    private static final class AlwaysReady implements EpollIoHandle {
        private final FileDescriptor event = Native.newEventFd();
        private int reads;

        AlwaysReady() {
            Native.eventFdWrite(event.intValue(), 1);
        }

        @Override
        public void handle(IoRegistration registration, IoEvent ready) {
            reads++;
        }

        @Override
        public FileDescriptor fd() {
            return event;
        }

        @Override
        public void close() throws IOException {
            event.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, BatchedEpoll.BATCH - 1, BatchedEpoll.BATCH, BatchedEpoll.BATCH + 1, 500})
    void aTurnReadsAllThatWereReadyAndThenEnds(int count) {
        assumeTrue(Epoll.isAvailable());
        ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), BatchedEpoll::new);
        try {
            List<AlwaysReady> sockets =
                    Stream.generate(AlwaysReady::new).limit(count).toList();
            sockets.forEach(socket -> loop.register(socket).getNow().submit(EpollIoOps.EPOLLIN));

            for (int turn = 0; turn < 3; turn++) {
                sockets.forEach(socket -> socket.reads = 0);
                loop.runNow();

                assertThat(sockets)
                        .allSatisfy(socket -> assertThat(socket.reads).isBetween(1, 3));
            }
        } finally {
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            while (!loop.isTerminated()) {
                loop.runNow();
            }
        }
    }
}
