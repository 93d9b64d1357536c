package dev.pushbench.lab.run;

import dev.pushbench.lab.plan.Conditions;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.target.Server;
import java.time.Duration;

/** The wait for late messages. It goes on while they keep coming, and at least as long as the slowest one took. */
final class Drain {
    private static final Duration CHECK = Duration.ofMillis(20);
    private static final int FULL_REPLY_BYTES = 1 << 20;

    /** This much silence means that nothing more will come. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    /** After this much, the cost is read in case nothing more does. */
    private static final Duration LULL = Duration.ofMillis(250);

    private final Stage stage;
    private final Cast cast;
    private final Server server;
    private final Timeline timeline;
    private final Runnable readCost;
    private final Duration pollWait;
    private long seen;
    private boolean costRead;

    /** {@code readCost} takes the readings that are too slow for every check. Its last call stands. */
    Drain(Stage stage, Cast cast, Server server, Timeline timeline, Runnable readCost) {
        this.stage = stage;
        this.cast = cast;
        this.server = server;
        this.timeline = timeline;
        this.readCost = readCost;
        this.pollWait = Conductor.pollWait(stage.spec);
    }

    void perform() {
        Timeline.Reading from = timeline.span(Phase.LOAD).orElseThrow().to();
        note(from);
        long all = cast.topics.stream().mapToLong(Topic::scheduledDeliveries).sum();
        Waits.Patience limit =
                new Waits.Patience(stage.spec.settings().time(Setting.DRAIN).plus(pollWait));
        for (boolean progress = true; seen < all && progress; ) {
            long retries = stage.recoveries.retries.count();
            progress = (awaitArrival(limit) || stage.recoveries.retries.count() > retries || awaitsReconnects())
                    && !limit.isOver();
        }
        if (Conditions.cuts(stage.spec) && !stage.spec.transport().isPoll()) {
            // A client that was cut at the last moment may lack nothing, and must still come back.
            while (awaitsReconnects() && !limit.isOver()) {
                Waits.pause(CHECK);
            }
        }
        stage.drained = true;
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
        Waits.Patience silence = new Waits.Patience(SILENCE.plus(pollWait)
                .plus(longestTransfer())
                .plusNanos(stage.latency.total().getMaxValue() * 1000));
        while (!noteArrivals()) {
            if (silence.isOver() || limit.isOver()) {
                // It is the server's silence only if the loops have read what there is, and the first call may just
                // wake them.
                stage.loops.catchUp();
                Waits.pause(CHECK);
                stage.loops.catchUp();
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
        if (stage.received.sum() == seen) {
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

    /** Under a bandwidth cap, the time for which one message or a poll's reply can be on its way. */
    private Duration longestTransfer() {
        Double cap = Network.distance(stage.spec.settings()).bitsPerSecond();
        long bytes = stage.spec.largestMessage() + (stage.spec.transport().isPoll() ? FULL_REPLY_BYTES : 0);
        return cap == null ? Duration.ZERO : Duration.ofMillis((long) (bytes * 8000 / cap));
    }

    private boolean awaitsReconnects() {
        return stage.spec.settings().flag(Setting.RECONNECT)
                && stage.recoveries.awaitsAnyone()
                && server.exit() == null;
    }
}
