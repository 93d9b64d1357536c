package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.workload.ClientConditions;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Slows, stalls or cuts one client during the load, and times how long it then takes to catch up: until it has the last
 * message that was due when it heard from the server again. It stands before the client's subscriber, on its event
 * loop, and needs a topic with one publisher.
 */
final class FaultInjector implements Inbox {
    private static final int NOT_HEARD = -1;

    private final PlannedSubscriber subscriber;
    private final Schedule schedule;
    private final NetworkLink link;
    private final EventLoop loop;
    private final LatencyLog.Writer catchUp;
    private final RunState state;
    private boolean behind;
    private long behindSince;
    private int wanted;

    FaultInjector(PlannedSubscriber subscriber, NetworkLink link, EventLoop loop, LatencyLog catchUp, RunState state) {
        this.subscriber = subscriber;
        this.schedule = subscriber.topic.schedules[0];
        this.link = link;
        this.loop = loop;
        this.catchUp = catchUp.writer(loop);
        this.state = state;
    }

    void begin(List<ClientConditions.Fault> faults, long startNanos, Duration load) {
        long end = startNanos + load.toNanos();
        for (ClientConditions.Fault fault : faults) {
            if (fault instanceof ClientConditions.Cut cut) {
                keepCutting(startNanos + cut.at().toNanos(), cut.every(), end);
            } else if (fault instanceof ClientConditions.SlowReading slow) {
                at(startNanos, () -> link.readAt(slow.bitsPerSecond()));
                at(end, this::resumeReading);
            } else if (fault instanceof ClientConditions.Stall stall) {
                at(startNanos, link::stall);
                at(startNanos + stall.length().toNanos(), this::resumeReading);
            }
        }
    }

    private void keepCutting(long next, @Nullable Duration every, long end) {
        if (end - next > 0) {
            at(next, () -> {
                cut();
                if (every != null) {
                    keepCutting(next + every.toNanos(), every, end);
                }
            });
        }
    }

    private void at(long nanoTime, Runnable action) {
        loop.schedule(
                () -> {
                    if (!state.drained) {
                        action.run();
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
        link.cut();
    }

    private void resumeReading() {
        behind = true;
        behindSince = System.nanoTime();
        wanted = NOT_HEARD;
        noteProgress();
        link.restore();
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        int stamps = subscriber.receive(bytes, from, to);
        if (behind && !state.sealed) {
            noteProgress();
        }
        return stamps;
    }

    private void noteProgress() {
        long now = System.nanoTime();
        if (wanted == NOT_HEARD) {
            wanted = schedule.dueBy(now);
        }
        if (subscriber.ledger.reached(0) >= wanted) {
            behind = false;
            catchUp.record(now - behindSince);
        }
    }

    /** Only once the shard is sealed. A long poll that lacks nothing gets no reply, and so is never timed. */
    boolean neverCaughtUp() {
        return behind && subscriber.ledger.reached(0) < schedule.count();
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
