package dev.pushbench.lab.run;

import org.jspecify.annotations.Nullable;

/** Told of a run's single publishes and deliveries, on the clients' threads. */
public interface Observer {
    Observer NONE = new Observer() {
        @Override
        public void published(long nanosSinceDue, @Nullable String failure) {}

        @Override
        public void delivered(long nanosSinceDue) {}
    };

    void published(long nanosSinceDue, @Nullable String failure);

    void delivered(long nanosSinceDue);
}
