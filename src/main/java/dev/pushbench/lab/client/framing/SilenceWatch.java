package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import org.apiguardian.api.API;

/** Ends a connection on which the server should be heard at a known interval, and is not. */
@API(status = INTERNAL)
public final class SilenceWatch {

    /** Spring's broker lets up to two intervals pass between its beats. */
    private static final int SILENT_INTERVALS = 3;

    private final FrameChannel channel;
    private final Duration interval;
    private final String duty;
    private int silentIntervals;

    private SilenceWatch(FrameChannel channel, Duration interval, String duty) {
        this.channel = channel;
        this.interval = interval;
        this.duty = duty;
    }

    /** The duty is worded as in "it had promised a ping". An interval of zero stands for never. */
    public static void start(FrameChannel channel, Duration interval, String duty) {
        if (!interval.isZero()) {
            channel.every(interval, new SilenceWatch(channel, interval, duty)::listen);
        }
    }

    /** It counts turns and not time, so that a pause of the generator is not taken for the server's silence. */
    private void listen() {
        silentIntervals = channel.wasSilent() ? silentIntervals + 1 : 0;
        if (silentIntervals == SILENT_INTERVALS) {
            channel.fail("the server sent nothing for " + SILENT_INTERVALS * interval.toMillis() + " ms, though " + duty
                    + " every " + interval.toMillis() + " ms");
        }
    }
}
