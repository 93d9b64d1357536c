package dev.pushbench.lab.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.netty.channel.unix.Buffer;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("io.netty.channel.epoll.Epoll#isAvailable")
class TimedReadsTest extends ClientFixture {
    private static final int SOL_SOCKET = 1;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int SO_DETACH_FILTER = 27;

    /** The two clocks are read one after the other. */
    private static final long CLOCK_ERROR_NANOS = 100_000;

    private final long began = System.nanoTime();
    private final TimedReads reads = new TimedReads(ByteBuffer.allocateDirect(1024));
    private Socket socket;
    private RawConnection peer;

    @BeforeEach
    void connect() throws IOException {
        socket = Socket.newSocketStream();
        socket.connect(server.getLocalSocketAddress());
        peer = accept();
        peer.socket.setTcpNoDelay(true);
        TimedReads.enable(socket);
        // Linux begins to note times a moment after the first socket has asked for them.
        eventually(() -> {
            peer.write("x");
            return isTimedBeforeItsRead(true, began);
        });
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
    }

    /** Any packet out of order on this machine rightly spoils a try. */
    private static void eventually(Callable<Boolean> attempt) {
        await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(attempt);
    }

    /** Returns the time at which it ends. */
    static long fallBehind() {
        long from = System.nanoTime();
        eventually(() -> System.nanoTime() - from > 20_000_000);
        return System.nanoTime();
    }

    private long read(boolean backlog, long earliestNanos) throws IOException {
        reads.beginBatch(backlog, earliestNanos);
        assertThat(reads.read(socket)).isPositive();
        return reads.arrivalNanos();
    }

    private boolean isTimedBeforeItsRead(boolean backlog, long earliestNanos) throws IOException {
        long readFrom = fallBehind();
        return read(backlog, earliestNanos) < readFrom;
    }

    @Test
    void bytesThatAreReadTogetherGetTheTimeOfTheLast() {
        eventually(() -> {
            peer.write("one");
            long lastSent = fallBehind();
            peer.write("two");
            long readFrom = fallBehind();

            long arrival = read(true, began);

            assertThat(arrival).isGreaterThan(lastSent - CLOCK_ERROR_NANOS);
            return arrival < readFrom;
        });
    }

    @Test
    void aLoopThatKeepsUpTakesTheTimeOfTheRead() throws IOException {
        peer.write("one");

        assertThat(isTimedBeforeItsRead(false, began)).isFalse();
    }

    @Test
    void aTimeFromBeforeTheSocketWasLastEmptyIsNotBelieved() throws IOException {
        peer.write("one");

        assertThat(isTimedBeforeItsRead(true, fallBehind())).isFalse();
    }

    @Test
    void theWaitBehindALostPacketStaysInTheLatency() throws IOException {
        dropLongPackets();
        peer.write("x".repeat(500));
        peer.write("behind");
        long holeOpenUntil = fallBehind();
        socket.setIntOpt(SOL_SOCKET, SO_DETACH_FILTER, 0);

        eventually(() -> {
            reads.beginBatch(true, began);
            return reads.read(socket) > 0;
        });

        assertThat(reads.arrivalNanos()).isGreaterThan(holeOpenUntil);
    }

    /** A classic BPF program on this one socket: load the length, and keep the packet unless that is over 200. */
    private void dropLongPackets() throws IOException {
        int[][] instructions = {{0x80, 0, 0, 0}, {0x25, 0, 1, 200}, {0x06, 0, 0, 0}, {0x06, 0, 0, -1}};
        ByteBuffer program =
                ByteBuffer.allocateDirect(16 + 8 * instructions.length).order(ByteOrder.nativeOrder());
        program.putLong(instructions.length).putLong(Buffer.memoryAddress(program) + 16);
        for (int[] each : instructions) {
            program.putShort((short) each[0])
                    .put((byte) each[1])
                    .put((byte) each[2])
                    .putInt(each[3]);
        }
        socket.setRawOpt(SOL_SOCKET, SO_ATTACH_FILTER, program.position(0).limit(16));
    }

    @Test
    void nothingWaitingIsNoErrorButAResetIs() throws IOException {
        reads.beginBatch(true, began);
        assertThat(reads.read(socket)).isZero();

        peer.socket.setSoLinger(true, 0);
        peer.close();

        assertThatIOException().isThrownBy(() -> reads.read(socket)).withMessageContaining("reset");
    }
}
