package dev.pushbench.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Retention;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.TopicLog;
import dev.pushbench.server.topic.Topics;
import dev.pushbench.server.wire.WireFormat;
import io.netty.buffer.ByteBufAllocator;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/** The server's log, full, so that each publish also drops a message. */
public class LogBenchmark extends Microbenchmark {
    private static final int KEPT = 10_000;

    private final byte[] text = "x".repeat(MESSAGE_BYTES).getBytes(US_ASCII);
    private Topic topic;

    @Setup
    public void fill() {
        Duration forever = Duration.ofDays(1);
        Retention retention = new Retention(KEPT, Long.MAX_VALUE, forever, Long.MAX_VALUE, Long.MAX_VALUE);
        topic = new Topics(1, forever, retention, System::nanoTime).acquire("topic");
        for (int i = 0; i < KEPT; i++) {
            publish();
        }
    }

    @Benchmark
    public Message publish() {
        return topic.publish(text);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public boolean readAndFrame() {
        TopicLog log = topic.log();
        Slice slice = WireFormat.WEBSOCKET.read(log, log.after(log.head() - BATCH), BATCH);
        return WireFormat.WEBSOCKET
                .encode(slice, ByteBufAllocator.DEFAULT)
                .bytes()
                .release();
    }
}
