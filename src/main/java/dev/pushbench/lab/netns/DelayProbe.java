package dev.pushbench.lab.netns;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Times datagrams along the path, one at a time, since netem does not say how long it held a packet. */
final class DelayProbe implements AutoCloseable {
    private static final long PAUSE_NANOS = 20_000_000;
    private static final int PATIENCE_MILLIS = 200;

    private final Recorder micros = new Recorder(3);
    private final DatagramSocket socket;

    DelayProbe(Duration expected) {
        try {
            socket = new DatagramSocket(0, ClientAddresses.of(0));
            socket.setSoTimeout((int) expected.toMillis() + PATIENCE_MILLIS);
        } catch (IOException e) {
            throw new LabException("cannot open a socket to time the path: " + LabException.describe(e), e);
        }
        Thread thread = new Thread(this::run, "lab-path-probe");
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        ByteBuffer stamp = ByteBuffer.allocate(Long.BYTES);
        while (!socket.isClosed()) {
            try {
                DatagramPacket packet =
                        new DatagramPacket(stamp.array(), Long.BYTES, socket.getLocalAddress(), socket.getLocalPort());
                stamp.putLong(0, System.nanoTime());
                socket.send(packet);
                socket.receive(packet);
                micros.recordValue((System.nanoTime() - stamp.getLong(0)) / 1000);
            } catch (IOException | IllegalArgumentException lostOrClosed) {
                // The path drops these as it drops any others.
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** In microseconds, since the last call. */
    Histogram take() {
        return micros.getIntervalHistogram();
    }

    @Override
    public void close() {
        socket.close();
    }
}
