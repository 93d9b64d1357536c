package dev.pushbench.lab.report;

import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Snapshot;
import java.util.List;
import java.util.Map;

/** Standings for tests. */
public final class MadeStanding {
    private MadeStanding() {}

    public static Snapshot run(String id, double seconds, long missing) {
        return new Snapshot(
                id,
                "broadcast",
                "shop",
                "ws",
                "load",
                seconds,
                1000,
                7000,
                new Snapshot.Recent(50_000, 1.5, 4.0, 0.25, 200_000_000L),
                3.21,
                Map.of(Fault.LOST, missing),
                0,
                0,
                0,
                List.of(new Snapshot.Group("prices on ws", 1.5, 3.21, Map.of(Fault.LOST, missing))));
    }

    public static Standing of(String plan, Snapshot run) {
        return new Standing(plan, 12, 1, 200, run.id(), run, List.of("[1/12] " + run.id() + ": pass"));
    }
}
