package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.LastMile;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Slows, stalls or cuts one client during the load, and times how long it then takes to catch up: until it has the last
 * message that was due when it heard from the server again. It stands before the client's subscriber, on its event loop.
 */
final class Ordeal implements Inbox {
    private static final int NOT_HEARD = -1;

    final Subscriber subscriber;
    final Topic topic;

    private final Stage stage;
    private final Settings settings;
    private final EventLoop loop;
    private final LastMile lastMile;
    private final LatencyLog.Writer catchUp;

    private boolean behind;
    private long behindSince;
    private int wanted;

    Ordeal(Stage stage, EventLoop loop, LastMile lastMile, Topic topic, Subscriber subscriber, LatencyLog catchUp) {
        this.stage = stage;
        this.settings = stage.spec.settings();
        this.loop = loop;
        this.lastMile = lastMile;
        this.topic = topic;
        this.subscriber = subscriber;
        this.catchUp = catchUp.writer(loop);
    }

    /** A client that drops does so {@code phase} (0 to 1) into each interval. All behave again when the load ends. */
    void begin(long startNanos, @Nullable Misbehaviour misbehaviour, double phase) {
        long end = startNanos + stage.spec.loadTime().toNanos();
        if (settings.has(Setting.STORM_AT)) {
            at(startNanos + settings.time(Setting.STORM_AT).toNanos(), this::cut);
        }
        if (misbehaviour == Misbehaviour.SLOW) {
            at(startNanos, () -> lastMile.readAt(settings.number(Setting.READ_RATE)));
            at(end, this::relent);
        } else if (misbehaviour == Misbehaviour.STALLED) {
            Duration stall = settings.has(Setting.STALL_FOR) ? settings.time(Setting.STALL_FOR) : stage.spec.loadTime();
            at(startNanos, lastMile::stall);
            at(startNanos + Math.min(stall.toNanos(), end - startNanos), this::relent);
        } else if (misbehaviour == Misbehaviour.DROPPING) {
            long every = settings.time(Setting.DROP_EVERY).toNanos();
            // Each drops at least once, however short the load.
            keepDropping(startNanos + (long) (phase * Math.min(every, end - startNanos)), every, end);
        }
    }

    private void keepDropping(long next, long every, long end) {
        if (end - next > 0) {
            at(next, () -> {
                cut();
                keepDropping(next + every, every, end);
            });
        }
    }

    private void at(long nanoTime, Runnable deed) {
        loop.schedule(
                () -> {
                    if (!stage.drained) {
                        deed.run();
                    }
                },
                nanoTime - System.nanoTime(),
                TimeUnit.NANOSECONDS);
    }

    private void cut() {
        if (!behind) {
            behind = true;
            behindSince = System.nanoTime();
        }
        wanted = NOT_HEARD;
        lastMile.cut();
    }

    private void relent() {
        behind = true;
        behindSince = System.nanoTime();
        wanted = NOT_HEARD;
        noteProgress();
        lastMile.relent();
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        int stamps = subscriber.receive(bytes, from, to);
        if (behind && !stage.sealed) {
            noteProgress();
        }
        return stamps;
    }

    private void noteProgress() {
        long now = System.nanoTime();
        if (wanted == NOT_HEARD) {
            wanted = (int) topic.messagesDueBy(now);
        }
        if (subscriber.ledger.reached(0) >= wanted) {
            behind = false;
            catchUp.record(now - behindSince);
        }
    }

    /** Only once the stage is sealed. A long poll that lacks nothing gets no reply, and so is never timed. */
    boolean neverCaughtUp() {
        return behind && subscriber.ledger.reached(0) < topic.scheduledMessages();
    }

    @Override
    public void gap(long missed) {
        subscriber.gap(missed);
    }

    @Override
    public void broke(String cause) {
        subscriber.broke(cause);
    }
}
