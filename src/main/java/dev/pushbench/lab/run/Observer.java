package dev.pushbench.lab.run;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.shard.EventListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a random sample of a run's single publishes and deliveries, to be read once the run is over. Handing them to a
 * report as they happen would take time from the clients.
 */
public final class Observer {
    /** For runs whose sample nobody reads. It samples all the same, so that a warm-up compiles the code as it will run. */
    public static final Observer NONE = new Observer(100, 100);

    private static final int WANTED = 2000;
    private static final int MOST = 4 * WANTED;

    private final Kind publishes;
    private final Kind deliveries;

    final EventListener listener = new EventListener() {
        @Override
        public void published(long nanosSinceDue, @Nullable String failure) {
            publishes.offer(nanosSinceDue, failure);
        }

        @Override
        public void delivered(long nanosSinceDue) {
            deliveries.offer(nanosSinceDue, null);
        }
    };

    /**
     * Something that took {@code nanos} from when it was due, and ended at {@code nanoTime}.
     *
     * @param failure null if it went well
     */
    public record Event(long nanoTime, long nanos, @Nullable String failure) {}

    /** Events of one kind. */
    public static final class Kind {
        private final int highestKept;
        private Deque<Event> events = new ArrayDeque<>();

        private Kind(long oneIn) {
            this.highestKept = (int) (Integer.MAX_VALUE / Math.max(1, oneIn));
        }

        private void offer(long nanos, @Nullable String failure) {
            if ((ThreadLocalRandom.current().nextInt() >>> 1) <= highestKept) {
                keep(new Event(System.nanoTime(), nanos, failure));
            }
        }

        private synchronized void keep(Event event) {
            if (events.size() == MOST) {
                events.removeFirst();
            }
            events.addLast(event);
        }

        /** False if every event was kept. */
        public boolean isSample() {
            return highestKept < Integer.MAX_VALUE;
        }

        /** Hands the events over and forgets them. */
        public synchronized List<Event> take() {
            List<Event> taken = List.copyOf(events);
            events = new ArrayDeque<>();
            return taken;
        }
    }

    private Observer(long onePublishIn, long oneDeliveryIn) {
        publishes = new Kind(onePublishIn);
        deliveries = new Kind(oneDeliveryIn);
    }

    /** Keeps about 2,000 of each kind. */
    public static Observer of(RunSpec spec) {
        return new Observer(spec.messages() / WANTED, spec.messages() * spec.audience() / WANTED);
    }

    public Kind publishes() {
        return publishes;
    }

    public Kind deliveries() {
        return deliveries;
    }
}
