package dev.pushbench.lab.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.shard.Shard;
import org.apiguardian.api.API;

/** What every shard of a run is told at once, and that has no answer. */
@API(status = INTERNAL)
public enum ShardStep {
    READ_OVERHEAD_BEFORE_LOAD,
    READ_OVERHEAD_AFTER_DRAIN,
    CATCH_UP,
    END_DRAIN,
    SEAL;

    public void take(Shard shard) {
        switch (this) {
            case READ_OVERHEAD_BEFORE_LOAD -> shard.readOverheadBeforeLoad();
            case READ_OVERHEAD_AFTER_DRAIN -> shard.readOverheadAfterDrain();
            case CATCH_UP -> shard.catchUp();
            case END_DRAIN -> shard.endDrain();
            case SEAL -> shard.seal();
        }
    }
}
