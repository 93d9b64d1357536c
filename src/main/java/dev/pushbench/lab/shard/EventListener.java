package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Told of single publishes and deliveries, on the clients' threads, with the time since each was due. */
@API(status = INTERNAL)
public interface EventListener {
    EventListener NOBODY = new EventListener() {
        @Override
        public void published(long nanosSinceDue, @Nullable String failure) {}

        @Override
        public void delivered(long nanosSinceDue) {}
    };

    /** The failure is null if it went well. */
    void published(long nanosSinceDue, @Nullable String failure);

    void delivered(long nanosSinceDue);
}
