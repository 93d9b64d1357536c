package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.feed.Event;
import dev.pushbench.lab.feed.EventParser;
import dev.pushbench.lab.feed.FeedIndex;
import dev.pushbench.lab.feed.FeedLedger;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.FeedSummary;
import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Secrets;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** A feed and its listeners, which must all be in one shard. */
final class LocalFeed {
    /** How long an event that was overtaken is waited for. */
    private static final long PATIENCE_NANOS = 3_000_000_000L;

    /** A server may round its times up to the millisecond, and two clocks that agree still differ by about as much. */
    private static final long CLOCK_TOLERANCE_NANOS = 2_000_000;

    private static final Duration LONGEST_AGE = Duration.ofDays(1);

    final String topic;
    final FeedIndex index;
    private final Events events;
    private final Secrets secrets;
    private final Map<EventLoop, EventParser> parsers = new HashMap<>();
    private final List<Listener> listeners = new ArrayList<>();
    private final LatencyLog spread = new LatencyLog();
    private final LatencyLog netSpread = new LatencyLog();
    private final Failures.Counter unreadable = new Failures.Counter();
    private final LongAccumulator mostEarlyNanos = new LongAccumulator(Math::max, 0);
    private volatile @Nullable String passedOver;
    private int complete;

    LocalFeed(Events events, String newTopic, Secrets secrets, long listeners) {
        this.events = events;
        this.topic = requireNonNullElse(events.topic(), newTopic);
        this.secrets = secrets;
        this.index = new FeedIndex(events.sequence() != null, listeners);
    }

    Listener addListener(UserContext user) {
        Listener listener = new Listener(user);
        listeners.add(listener);
        return listener;
    }

    void scheduleLoad(long startNanos, Duration load) {
        synchronized (index) {
            index.scheduleLoad(startNanos, load);
        }
    }

    /** Only after the load, and for one thread. */
    boolean isComplete() {
        for (; complete < listeners.size(); complete++) {
            synchronized (index) {
                if (!listeners
                        .get(complete)
                        .ledger
                        .isComplete(System.nanoTime() - index.loadEndNanos() > PATIENCE_NANOS)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Only once the shard is sealed. */
    FeedResult settle(long timed) {
        listeners.forEach(Listener::settle);
        long lost = listeners.stream()
                .mapToLong(listener -> listener.delivery.lost())
                .sum();
        long early = mostEarlyNanos.get();
        Double ahead = early > CLOCK_TOLERANCE_NANOS ? Math.round(early / 1e3) / 1e3 : null;
        Times spreads = Times.of(spread.total(), lost);
        String trouble = trouble(spreads.arrived() != null, timed);
        return new FeedResult(
                new FeedSummary(
                        index.bySequence(),
                        index.keys().size(),
                        index.keys().stream()
                                .mapToLong(key -> key.seen().size())
                                .sum(),
                        timed > 0 && ahead == null,
                        ahead),
                spreads,
                Times.of(netSpread.total(), 0),
                trouble == null ? null : secrets.hide(trouble));
    }

    private @Nullable String trouble(boolean anyInLoad, long timed) {
        Failures failures = unreadable.total();
        if (failures.count() > 0) {
            return String.format(
                    Locale.ROOT, "%,d events could not be read: %s", failures.count(), failures.firstCause());
        }
        if (!anyInLoad) {
            String other = passedOver;
            return "no client got an event during the load"
                    + (other == null
                            ? ""
                            : "; the last that came was '" + other + "', which is none by the target's 'events'");
        }
        return events.time() != null && timed == 0 ? "no event had a time where the target's 'events' says" : null;
    }

    private record Series(String topic, String publisher, FeedIndex.Key key) implements FaultLog.Series {
        @Override
        public Ranges seen() {
            return key.seen();
        }

        @Override
        public long nanoTime(int number) {
            return key.nanoTime(number);
        }

        @Override
        public @Nullable Long sequence(int number) {
            return key.sequence(number);
        }

        @Override
        public @Nullable String stamp(int number) {
            return null;
        }
    }

    final class Listener implements Inbox, Receiver {
        private final UserContext user;
        private final EventParser parser;
        private final FeedLedger ledger;
        private final Timer sinceFirst;
        private final Timer sinceSent;
        private Delivery delivery = Delivery.NONE;

        Listener(UserContext user) {
            Statistics statistics = user.statistics();
            this.user = user;
            this.ledger = new FeedLedger(index, statistics.runningFaults);
            this.parser = parsers.computeIfAbsent(user.loop(), unused -> new EventParser(events));
            this.sinceFirst = new Timer(user, spread, netSpread);
            this.sinceSent = new Timer(user, statistics.messages.latency, statistics.netLatency.local);
        }

        @Override
        public int receive(byte[] bytes, int from, int to) {
            if (user.state().drained) {
                return 0;
            }
            long now = System.nanoTime();
            Instant clock = Instant.now();
            EventParser.Parsed parsed = parser.parse(bytes, from, to);
            if (parsed.unreadable() != null) {
                unreadable.add(parsed.unreadable());
            }
            if (parsed.passedOver() != null) {
                passedOver = parsed.passedOver();
            }
            for (Event event : parsed.events()) {
                try {
                    enter(event, now, clock);
                } catch (LabException e) {
                    unreadable.add(LabException.describe(e));
                }
            }
            return parsed.events().size();
        }

        private void enter(Event event, long now, Instant clock) {
            FeedIndex.Entry entry;
            synchronized (index) {
                entry = index.enter(event, now);
                boolean isNew = ledger.arrive(entry, user.outages().isNear(now));
                if (!isNew || entry.number() >= entry.key().endOfLoad()) {
                    return;
                }
            }
            user.statistics().received.of(user.loop()).add(1);
            if (entry.beforeLoad()) {
                return;
            }
            sinceFirst.record(now - entry.firstNanos(), now);
            Instant sent = event.time();
            if (sent != null) {
                Duration age = Duration.between(sent, clock);
                if (age.abs().compareTo(LONGEST_AGE) > 0) {
                    throw new LabException(
                            "the time " + sent + " is more than a day from now; is it in epoch milliseconds?");
                }
                mostEarlyNanos.accumulate(-age.toNanos());
                sinceSent.record(age.toNanos(), now);
            }
        }

        @Override
        public void gap(long missed) {
            synchronized (index) {
                ledger.announceGap(missed);
            }
        }

        @Override
        public void broke(String cause) {
            if (!user.state().sealed) {
                user.statistics().disconnects.add(cause);
            }
        }

        void settle() {
            synchronized (index) {
                delivery = ledger.audit(
                        user.outages().isNear(System.nanoTime()),
                        (fault, key, events, near) -> user.statistics()
                                .faults
                                .add(
                                        fault,
                                        user.number(),
                                        new Series(secrets.hide(topic), secrets.hide(key.name()), key),
                                        events,
                                        near));
            }
        }

        @Override
        public Delivery delivery() {
            return delivery;
        }
    }

    /** Records a time as it is, and less the generator's own delay. */
    private record Timer(LatencyLog.Writer whole, LatencyLog.Writer net, NetLatency lessOwn) {
        Timer(UserContext user, LatencyLog whole, LatencyLog net) {
            this(
                    whole.writer(user.loop()),
                    net.writer(user.loop()),
                    new NetLatency(user.statistics().stalls(user.loop())));
        }

        void record(long nanos, long arrivalNanos) {
            whole.record(nanos);
            net.record(lessOwn.of(arrivalNanos - nanos, arrivalNanos - nanos, arrivalNanos));
        }
    }
}
