package dev.pushbench.lab.client.framing.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.lab.client.framing.FrameChannel;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends the heart-beats that a STOMP session agreed on, and notices when the server's have stopped. */
final class StompHeartBeats {
    private static final Pattern HEADER = Pattern.compile("\nheart-beat: *(\\d{1,9}) *, *(\\d{1,9}) *\r?\n");

    /** Spring's broker lets up to two intervals pass between its beats. */
    private static final int SILENT_INTERVALS = 3;

    private final FrameChannel channel;
    private int silentIntervals;

    /** The shortest interval at which one side can send, and the one at which it wants to receive; 0 for never. */
    private record Offer(long sendMillis, long receiveMillis) {
        static Offer in(String frame) {
            Matcher header = HEADER.matcher(frame);
            return header.find()
                    ? new Offer(Long.parseLong(header.group(1)), Long.parseLong(header.group(2)))
                    : new Offer(0, 0);
        }

        long millisBetweenBeatsTo(Offer receiver) {
            return sendMillis == 0 || receiver.receiveMillis == 0 ? 0 : Math.max(sendMillis, receiver.receiveMillis);
        }
    }

    StompHeartBeats(FrameChannel channel) {
        this.channel = channel;
    }

    /** Takes the client's CONNECT frame and the server's answer. */
    void start(String connect, String connected) {
        Offer client = Offer.in(connect);
        Offer server = Offer.in(connected);
        // A little early, since a timer is only ever late.
        every(client.millisBetweenBeatsTo(server) * 900, () -> channel.send(Unpooled.copiedBuffer("\n", US_ASCII)));
        long expectedMillis = server.millisBetweenBeatsTo(client);
        every(expectedMillis * 1000, () -> listen(expectedMillis));
    }

    /** It counts turns and not time, so that a pause of the generator is not taken for the server's silence. */
    private void listen(long expectedMillis) {
        silentIntervals = channel.wasSilent() ? silentIntervals + 1 : 0;
        if (silentIntervals == SILENT_INTERVALS) {
            channel.fail("the server sent nothing for " + SILENT_INTERVALS * expectedMillis
                    + " ms, though it had promised a STOMP heart-beat every " + expectedMillis + " ms");
        }
    }

    private void every(long micros, Runnable task) {
        if (micros > 0) {
            channel.every(Duration.ofNanos(micros * 1000), task);
        }
    }
}
