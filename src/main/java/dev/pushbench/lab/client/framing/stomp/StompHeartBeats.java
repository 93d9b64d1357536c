package dev.pushbench.lab.client.framing.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.lab.client.framing.FrameChannel;
import dev.pushbench.lab.client.framing.SilenceWatch;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends the heart-beats that a STOMP session agreed on, and notices when the server's have stopped. */
final class StompHeartBeats {
    private static final Pattern HEADER = Pattern.compile("\nheart-beat: *(\\d{1,9}) *, *(\\d{1,9}) *\r?\n");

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

    private StompHeartBeats() {}

    /** Takes the client's CONNECT frame and the server's answer. */
    static void start(FrameChannel channel, String connect, String connected) {
        Offer client = Offer.in(connect);
        Offer server = Offer.in(connected);
        long sendMillis = client.millisBetweenBeatsTo(server);
        if (sendMillis > 0) {
            // A little early, since a timer is only ever late.
            channel.every(
                    Duration.ofNanos(sendMillis * 900_000), () -> channel.send(Unpooled.copiedBuffer("\n", US_ASCII)));
        }
        SilenceWatch.start(
                channel, Duration.ofMillis(server.millisBetweenBeatsTo(client)), "it had promised a STOMP heart-beat");
    }
}
