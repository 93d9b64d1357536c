package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.Conditions;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.SettingTrait;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.result.Distance;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The traffic of a warm-up: runs that take the same code paths, small and frequent, since compilers count calls. */
final class WarmUpRuns {
    private static final int HANDSHAKES = 200;
    private static final String ONE_CLIENT = "10%";
    private static final String SOME_LOSS = "2%";

    private WarmUpRuns() {}

    /** One for each transport and way of publishing that the runs use. */
    static List<RunSpec> of(List<RunSpec> planned, boolean encrypted) {
        List<RunSpec> runs =
                planned.stream().flatMap(run -> run.perTransport().stream()).toList();
        Map<List<Object>, List<RunSpec>> kinds = new LinkedHashMap<>();
        for (RunSpec run : runs) {
            List<Object> kind =
                    List.of(scaledDown(run).scenarioName(), run.transportTraits(), run.wiring(), run.sendsJson());
            kinds.computeIfAbsent(kind, unused -> new ArrayList<>()).add(run);
        }
        List<RunSpec> warmUps = new ArrayList<>();
        kinds.values().forEach(alike -> warmUps.add(withConditionsOf(alike, scaledDown(alike.get(0)))));
        RunSpec first = runs.get(0);
        if (encrypted || first.settings().has(Setting.TLS)) {
            // A handshake runs code that no message does.
            warmUps.add(scaledDown(first)
                    .with(Setting.CLIENTS, String.valueOf(Math.min(HANDSHAKES, first.clients())))
                    .with(Setting.RATE, "1/1m")
                    .with(Setting.POLL_INTERVAL, "1s"));
        }
        return warmUps;
    }

    /** The path that the warm-up for these runs takes, so that the relay and each protocol's recovery are compiled too. */
    static Optional<PacketLoss> path(List<RunSpec> planned) {
        return of(planned, false).stream()
                .flatMap(run -> PacketLoss.of(run).stream())
                .findFirst();
    }

    /** The first full socket or reset makes a JVM discard compiled code, and it would then compile in the load. */
    private static RunSpec withConditionsOf(List<RunSpec> runs, RunSpec plain) {
        RunSpec warmUp = plain;
        for (RunSpec run : runs) {
            if (PacketLoss.of(run).isPresent()) {
                warmUp = warmUp.with(Setting.PACKET_LOSS, SOME_LOSS).with(Setting.ROUND_TRIP, "1ms");
            } else if (!Network.distance(run.settings()).equals(Distance.NONE)) {
                warmUp = warmUp.with(Setting.NETWORK, "lan");
            }
            if (Misbehaviour.SLOW.clients(run) > 0) {
                warmUp = warmUp.with(Setting.SLOW_CLIENTS, ONE_CLIENT).with(Setting.READ_RATE, "1Mbit/s");
            }
            if (Misbehaviour.STALLED.clients(run) > 0) {
                warmUp = warmUp.with(Setting.STALLED_CLIENTS, ONE_CLIENT).with(Setting.STALL_FOR, "3s");
            }
            if (Conditions.cuts(run)) {
                warmUp = warmUp.with(Setting.DROPPING_CLIENTS, ONE_CLIENT)
                        .with(Setting.DROP_EVERY, "500ms")
                        .with(Setting.RECONNECT, "true");
            }
        }
        return warmUp;
    }

    private static RunSpec scaledDown(RunSpec run) {
        Settings plain = run.settings().only(setting -> !setting.is(SettingTrait.NOT_IN_WARM_UP));
        RunSpec small = new RunSpec(plain, "", 1, 1).with(Setting.POLL_INTERVAL, "10ms");
        if (run.settings().has(Setting.SIZE) || run.settings().has(Setting.SIZE_MIX)) {
            small = small.with(Setting.SIZE, String.valueOf(Math.min(1024, run.firstMessage())));
        }
        for (Map.Entry<Setting, String> entry : run.scenarioTraits().warmUp(run).entrySet()) {
            small = small.with(entry.getKey(), entry.getValue());
        }
        // Each worker has code to compile, unless that would multiply the traffic.
        int workers = Math.min(run.clients(), Workers.countIn(run.settings()));
        return workers > small.clients() && small.scenarioTraits().growth() == 1
                ? small.with(Setting.CLIENTS, String.valueOf(workers))
                : small;
    }
}
