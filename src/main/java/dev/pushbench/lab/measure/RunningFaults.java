package dev.pushbench.lab.measure;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The faults that ledgers have seen so far, for those who watch a run. Any thread may use it. Here a message counts as
 * lost while a later one has come and it has not. Only the audit knows whether it was owed, and what is missing at the end.
 */
@API(status = INTERNAL)
public final class RunningFaults {
    private final Map<Fault, LongAdder> counts = new EnumMap<>(Fault.class);

    private final @Nullable RunningFaults whole;

    public RunningFaults() {
        this(null);
    }

    /** For a part of the clients, whose faults the whole counts too. */
    public RunningFaults(@Nullable RunningFaults whole) {
        this.whole = whole;
        for (Fault fault : Fault.values()) {
            counts.put(fault, new LongAdder());
        }
    }

    void add(Fault fault, long more) {
        requireNonNull(counts.get(fault)).add(more);
        if (whole != null) {
            whole.add(fault, more);
        }
    }

    /** For a ledger that is audited while the run goes on. */
    public void add(Delivery audited) {
        for (Fault fault : Fault.values()) {
            if (fault.count(audited) > 0) {
                add(fault, fault.count(audited));
            }
        }
    }

    public Map<Fault, Long> counts() {
        Map<Fault, Long> all = new EnumMap<>(Fault.class);
        counts.forEach((fault, count) -> all.put(fault, count.sum()));
        return all;
    }
}
