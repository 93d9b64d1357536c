package dev.pushbench.lab.run;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * What decides how long a run's phases take.
 *
 * @param drain the longest wait for late messages
 * @param gcEvery zero for no collections during the load
 * @param pollWait the longest that a message waits for a poll
 * @param longestTransfer under a bandwidth cap, the time for which one message or a poll's reply can be on its way;
 *     with packet loss, where a sender waits twice as long after each attempt, the whole drain
 * @param probeTransfer the time that a probe needs on a narrow path, to the server and from it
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
        Duration probeTransfer,
        boolean polls,
        boolean reconnects) {
    private static final int FULL_REPLY_BYTES = 1 << 20;
    private static final int SEGMENT_BITS = 1448 * 8;

    static Timing of(RunSpec spec, TopologySummary topology) {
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
                Collections.max(groups.stream().map(Timing::probeTransfer).toList()),
                polls,
                groups.stream().anyMatch(group -> group.settings().flag(Setting.RECONNECT)));
    }

    private static Duration probeTransfer(RunSpec group) {
        Distance distance = Network.distance(group.settings());
        // Mathis's bound on what a loss-based congestion control gets through.
        double underLoss = SEGMENT_BITS
                / (distance.roundTripMs() / 1000 * Math.sqrt(requireNonNullElse(distance.packetLoss(), 0.0)));
        double bitsPerSecond =
                Math.min(underLoss, requireNonNullElse(distance.bitsPerSecond(), Double.POSITIVE_INFINITY));
        return Duration.ofMillis((long) (2 * group.largestMessage() * 8000 / bitsPerSecond));
    }

    private static Duration longestTransfer(RunSpec group, boolean polls) {
        boolean resends = group.perTransport().stream()
                .anyMatch(one -> one.settings().objective().loss() < 1);
        if (resends && PacketLoss.of(group).filter(loss -> loss.share() > 0).isPresent()) {
            return group.settings().time(Setting.DRAIN);
        }
        Double cap = Network.distance(group.settings()).bitsPerSecond();
        long bytes = group.largestMessage() + (polls ? FULL_REPLY_BYTES : 0);
        return cap == null ? Duration.ZERO : Duration.ofMillis((long) (bytes * 8000 / cap));
    }
}
