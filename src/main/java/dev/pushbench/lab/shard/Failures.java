package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** How often one kind of thing went wrong, and the first cause. */
@API(status = INTERNAL)
public record Failures(long count, @Nullable String firstCause) {
    public Optional<String> cause() {
        return Optional.ofNullable(firstCause);
    }

    Failures plus(Failures other) {
        return new Failures(count + other.count, firstCause == null ? other.firstCause : firstCause);
    }

    /** Any thread may use it. */
    static final class Counter {
        private final AtomicLong count = new AtomicLong();
        private final AtomicReference<String> firstCause = new AtomicReference<>();

        void add(String cause) {
            firstCause.compareAndSet(null, cause);
            count.incrementAndGet();
        }

        Failures total() {
            return new Failures(count.get(), firstCause.get());
        }
    }
}
