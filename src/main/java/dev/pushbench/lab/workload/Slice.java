package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.WorkerRules;
import org.apiguardian.api.API;

/** One of so many equal parts of a run, counted from 0. */
@API(status = INTERNAL)
public record Slice(int index, int count) {
    public static final Slice WHOLE = new Slice(0, 1);

    /** Whether it has the participant at that place of a group. Those who come in waves are dealt one by one. */
    boolean has(int place, int size, boolean inWaves) {
        long blocks = (long) WorkerRules.BLOCKS_EACH * count;
        return (inWaves || size < blocks ? place : place * blocks / size) % count == index;
    }

    /** Whether a room of so many, in a group of that size, is small enough to be kept within one slice. */
    boolean keepsTogether(int members, int size) {
        return (long) members * WorkerRules.BLOCKS_EACH * count <= size;
    }
}
