package dev.pushbench.lab.workload;

import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Draws the bad clients of a run by its seed, and gives each client its conditions. */
final class ConditionsDraw {
    /** Those of a participant that is no client, and so meets no faults. */
    final ClientConditions spared;

    private final Settings settings;
    private final Duration load;
    private final Random random;
    private final Map<Misbehaviour, BitSet> bad = new EnumMap<>(Misbehaviour.class);
    private final BitSet anyBad = new BitSet();

    ConditionsDraw(RunSpec spec, long seed) {
        this.settings = spec.settings();
        this.load = spec.loadTime();
        this.spared = new ClientConditions(Network.distance(settings), null, List.of());
        this.random = new Random(seed);
        for (Misbehaviour kind : Misbehaviour.values()) {
            BitSet clients = new BitSet();
            for (int left = kind.clients(spec); left > 0; ) {
                int drawn = random.nextInt(spec.clients());
                if (!anyBad.get(drawn)) {
                    anyBad.set(drawn);
                    clients.set(drawn);
                    left--;
                }
            }
            bad.put(kind, clients);
        }
    }

    /** For each client in turn, counted from 0. */
    ClientConditions next(int client) {
        Misbehaviour kind = anyBad.get(client) ? kindOf(client) : null;
        if (kind == null && !settings.has(Setting.STORM_AT)) {
            return spared;
        }
        double phase = random.nextDouble();
        List<ClientConditions.Fault> faults = new ArrayList<>();
        if (settings.has(Setting.STORM_AT)) {
            faults.add(new ClientConditions.Cut(settings.time(Setting.STORM_AT), null));
        }
        if (kind != null) {
            faults.add(fault(kind, phase));
        }
        return new ClientConditions(spared.distance(), kind, List.copyOf(faults));
    }

    private Misbehaviour kindOf(int client) {
        return bad.entrySet().stream()
                .filter(kind -> kind.getValue().get(client))
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    private ClientConditions.Fault fault(Misbehaviour kind, double phase) {
        return switch (kind) {
            case SLOW -> new ClientConditions.SlowReading(settings.number(Setting.READ_RATE));
            case STALLED ->
                new ClientConditions.Stall(settings.has(Setting.STALL_FOR) ? withinLoad(Setting.STALL_FOR) : load);
            // Each drops at least once, however short the load.
            case DROPPING ->
                new ClientConditions.Cut(
                        Duration.ofNanos(
                                (long) (phase * withinLoad(Setting.DROP_EVERY).toNanos())),
                        settings.time(Setting.DROP_EVERY));
        };
    }

    private Duration withinLoad(Setting time) {
        return Collections.min(List.of(settings.time(time), load));
    }
}
