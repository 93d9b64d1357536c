package dev.pushbench.lab.run;

import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.workload.Topology;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * What decides how long a run's phases take.
 *
 * @param drain the longest wait for late messages
 * @param gcEvery zero for no collections during the load
 * @param pollWait the longest that a message waits for a poll
 * @param longestTransfer under a bandwidth cap, the time for which one message or a poll's reply can be on its way
 * @param polls whether the clients poll, so that a failed request is no lost connection
 */
record Timing(
        Duration arrival,
        Duration idle,
        Duration drain,
        Duration after,
        Duration gcEvery,
        Duration pollWait,
        Duration longestTransfer,
        boolean polls,
        boolean reconnects) {
    private static final int FULL_REPLY_BYTES = 1 << 20;

    static Timing of(RunSpec spec, Topology topology) {
        Settings settings = spec.settings();
        boolean polls = topology.polls();
        List<RunSpec> groups = spec.groups().stream().map(GroupSpec::spec).toList();
        return new Timing(
                spec.arrivalTime(),
                settings.time(Setting.IDLE),
                settings.time(Setting.DRAIN),
                settings.time(Setting.AFTER),
                settings.time(Setting.GC_EVERY),
                topology.pollWait(),
                Collections.max(groups.stream()
                        .map(group -> longestTransfer(group, polls))
                        .toList()),
                polls,
                groups.stream().anyMatch(group -> group.settings().flag(Setting.RECONNECT)));
    }

    private static Duration longestTransfer(RunSpec group, boolean polls) {
        Double cap = Network.distance(group.settings()).bitsPerSecond();
        long bytes = group.largestMessage() + (polls ? FULL_REPLY_BYTES : 0);
        return cap == null ? Duration.ZERO : Duration.ofMillis((long) (bytes * 8000 / cap));
    }
}
