package dev.pushbench.server.engine.cursor;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import io.netty.channel.Channel;

/** The subscriber of a stream. While its link is unwritable it is skipped, and only falls behind in the log. */
abstract class StreamReader extends Reader {

    private final Batches.Shape shape;
    private final Channel channel;
    private final Meters meters;
    private final long openedNanos = System.nanoTime();

    StreamReader(Sweeper sweeper, Subscription subscription, Batches.Shape shape, Meters meters) {
        super(sweeper, subscription);
        this.shape = shape;
        this.channel = link.channel();
        this.meters = meters;
    }

    /** Counts the batch's messages and sends its bytes, which stay the caller's. */
    abstract void write(Batch batch);

    void open(Start start, Batches batches) {
        Batch opening = requireNonNull(batches.read(log, start, shape.asOpening(), channel.alloc()));
        send(opening);
        opening.bytes().release();
        link.onDrain(this::catchUp);
        join();
    }

    void close() {
        link.onDrain(null);
        leave();
    }

    @Override
    int serve(BatchCache batches) {
        if (!link.isWritable()) {
            return 0;
        }
        BatchCache.Entry entry = batches.get(log, position, shape, channel);
        if (entry == null) {
            retryLater();
            return 0;
        }
        Batch batch = entry.batch();
        send(batch);
        if (entry.partial()) {
            catchUp();
        }
        return batch.bytes().readableBytes();
    }

    private void send(Batch batch) {
        position = batch.position();
        meters.countGap(batch.gap());
        if (batch.messages() > 0 && batch.arrivalNanos() - openedNanos >= 0) {
            meters.sampleServiceTime(batch.arrivalNanos());
        }
        write(batch);
    }
}
