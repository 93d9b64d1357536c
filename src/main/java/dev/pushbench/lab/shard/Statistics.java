package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.RunningFaults;
import dev.pushbench.lab.measure.Stalls;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.source.TokenScript;
import io.netty.channel.EventLoop;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The counters and histograms that a shard's users write to, from any thread. */
final class Statistics {
    final EventListener listener;
    final Traffic traffic = new Traffic();
    final Cohort messages = new Cohort();
    final Cohort answers = new Cohort();

    /** Filled while the users are made. */
    final Map<Misbehaviour, Cohort> misbehaving = new EnumMap<>(Misbehaviour.class);

    /** By part and transport. Filled while the users are made. */
    final Map<List<Object>, GroupLog> groups = new LinkedHashMap<>();

    /** Where clients come and go, the users that may still lack a message. */
    final LongAdder stillOwed = new LongAdder();

    final NetLog netLatency = new NetLog();
    final RemoteArrivals.Log remote = new RemoteArrivals.Log();
    final LatencyLog connectTime = new LatencyLog();
    final LatencyLog netConnectTime = new LatencyLog();
    final LatencyLog lateness = new LatencyLog();

    /** Of the publishers whose topics other shards use too, by part. */
    final Map<Integer, LatencyLog> sharedLateness = new ConcurrentHashMap<>();

    final LoopCounter received = new LoopCounter();
    final LongAdder connected = new LongAdder();

    /** Users that the plan counts as clients, from when they have connected until they leave. */
    final LongAdder clientsPresent = new LongAdder();

    /** Of all but the misbehaving. */
    final RunningFaults runningFaults = new RunningFaults();

    final Failures.Counter connectFailures = new Failures.Counter();
    final Failures.Counter disconnects = new Failures.Counter();
    final Failures.Counter publishFailures = new Failures.Counter();
    final Recoveries recoveries;
    final LoopLag loopLag;
    final StreamLog streams;
    final FaultLog faults = new FaultLog();
    private final Map<EventLoop, Stalls> stalls = new ConcurrentHashMap<>();

    Statistics(RunState state, EventListener listener, @Nullable TokenScript script) {
        this.streams = new StreamLog(script);
        this.listener = listener;
        this.recoveries = new Recoveries(state);
        this.loopLag = new LoopLag(state, this::stalls);
    }

    GroupLog group(int part, String transport) {
        return groups.computeIfAbsent(List.of(part, transport), unused -> new GroupLog(part, transport, runningFaults));
    }

    Stalls stalls(EventLoop loop) {
        return stalls.computeIfAbsent(loop, unused -> new Stalls());
    }

    Progress progress() {
        return new Progress(
                connected.sum(),
                received.sum(),
                traffic.counts(),
                connectFailures.total(),
                disconnects.total(),
                publishFailures.total(),
                recoveries.breaks());
    }
}
