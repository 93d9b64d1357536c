package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.util.concurrent.FastThreadLocal;
import org.apiguardian.api.API;

/** Gives all the messages of one read from a socket one time of arrival, so that auditing one adds nothing to the next. */
@API(status = INTERNAL)
public final class ReadClock {
    private static final FastThreadLocal<ReadClock> CLOCKS = new FastThreadLocal<>() {
        @Override
        protected ReadClock initialValue() {
            return new ReadClock();
        }
    };

    private boolean reading;
    private long readNanos;

    private ReadClock() {}

    public static ReadClock ofThisThread() {
        return CLOCKS.get();
    }

    void beginRead(long arrivalNanos) {
        readNanos = arrivalNanos;
        reading = true;
    }

    void endRead() {
        reading = false;
    }

    /** The present time for what does not come straight from a socket, such as bytes that were held back. */
    public long arrivalNanos() {
        return reading ? readNanos : System.nanoTime();
    }
}
