package dev.pushbench.lab.run;

import dev.pushbench.lab.target.Server;
import java.time.Duration;

/** The wait for late messages. It goes on while they keep coming, and at least as long as the slowest one took. */
final class Drain {
    private static final Duration CHECK = Duration.ofMillis(20);

    /** This much silence means that nothing more will come. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    /** After this much, the cost is read in case nothing more does. */
    private static final Duration LULL = Duration.ofMillis(250);

    private final Timing timing;
    private final ShardGroup shards;
    private final Server server;
    private final Timeline timeline;
    private final Runnable readCost;
    private long seen;
    private boolean costRead;

    /** {@code readCost} takes the readings that are too slow for every check. Its last call stands. */
    Drain(Timing timing, ShardGroup shards, Server server, Timeline timeline, Runnable readCost) {
        this.timing = timing;
        this.shards = shards;
        this.server = server;
        this.timeline = timeline;
        this.readCost = readCost;
    }

    /** It ends early once so many deliveries have arrived, and the shards await no others. */
    void perform(long all) {
        Timeline.Reading from = timeline.span(Phase.LOAD).orElseThrow().to();
        note(from);
        Waits.Patience limit = new Waits.Patience(timing.drain().plus(timing.pollWait()));
        // A model may be silent for long, and each reply says when it has ended.
        while (shards.awaitsReplies() && !limit.isOver()) {
            Waits.pause(CHECK);
            noteArrivals();
        }
        for (boolean progress = true; (seen < all || shards.awaitsUnscheduled()) && progress; ) {
            long retries = retries();
            progress = (awaitArrival(limit) || retries() > retries || awaitsReconnects()) && !limit.isOver();
        }
        shards.endDrain();
        // A client that broke at the last moment may lack nothing, and gets its time to reconnect.
        while (!timing.polls()
                && awaitsReconnects()
                && shards.progress().breaks().awaitsEarlierBreaks()
                && !limit.isOver()) {
            Waits.pause(CHECK);
        }
        shards.freshProgress();
        noteArrivals();
        timeline.record(Phase.DRAIN, from);
        if (!costRead) {
            readCost.run();
        }
    }

    /** Returns whether anything came. */
    private boolean awaitArrival(Waits.Patience limit) {
        Waits.pause(CHECK);
        Waits.Patience lull = new Waits.Patience(LULL);
        Waits.Patience silence = new Waits.Patience(
                SILENCE.plus(timing.pollWait()).plus(timing.longestTransfer()).plus(shards.longestLatency()));
        while (!noteArrivals()) {
            if (silence.isOver() || limit.isOver()) {
                // It is the server's silence only if the loops have read what there is, and the first call may just
                // wake them.
                shards.tell(ShardStep.CATCH_UP);
                Waits.pause(CHECK);
                shards.tell(ShardStep.CATCH_UP);
                return noteArrivals();
            }
            if (!costRead && lull.isOver()) {
                readCost.run();
                costRead = true;
            }
            Waits.pause(CHECK);
        }
        return true;
    }

    private boolean noteArrivals() {
        if (shards.progress().received() == seen) {
            return false;
        }
        note(timeline.read());
        return true;
    }

    private void note(Timeline.Reading reading) {
        timeline.arrivedBy(reading);
        seen = reading.received();
        costRead = false;
    }

    private long retries() {
        return shards.progress().breaks().retries().count();
    }

    private boolean awaitsReconnects() {
        return timing.reconnects() && shards.progress().breaks().awaitsAnyone() && server.exit() == null;
    }
}
