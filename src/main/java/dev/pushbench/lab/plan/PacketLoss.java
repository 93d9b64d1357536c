package dev.pushbench.lab.plan;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Distance;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A path that acts on IP packets. A run has one whenever its loss is set, even to 0%, so that all rungs of a sweep take
 * the same way.
 *
 * @param tcpCongestion null leaves it to the kernel
 */
@API(status = INTERNAL)
public record PacketLoss(Distance distance, @Nullable String tcpCongestion) {
    /** All groups of a mix have the same. */
    public static Optional<PacketLoss> of(RunSpec spec) {
        return of(spec.groups().get(0).spec().settings());
    }

    public static boolean isInAny(Collection<RunSpec> runs) {
        return runs.stream().anyMatch(run -> of(run).isPresent());
    }

    /** For those who make runs inside a JVM that the lab did not start. */
    public static void refuseIn(Collection<RunSpec> runs, String where) {
        if (isInAny(runs)) {
            throw new LabException("packet loss needs a JVM in a network namespace of its own, which " + where
                    + " does not have; use a plan");
        }
    }

    private static Optional<PacketLoss> of(Settings settings) {
        return Optional.of(Network.distance(settings))
                .filter(Distance::actsOnPackets)
                .map(distance -> new PacketLoss(
                        distance, settings.find(Setting.TCP_CONGESTION).orElse(null)));
    }

    /** From 0 to 1. */
    public double share() {
        return requireNonNull(distance.packetLoss());
    }

    static void check(RunSpec spec) {
        List<Settings> groups =
                spec.groups().stream().map(group -> group.spec().settings()).toList();
        Conditions.refuseIf(
                groups.stream().map(PacketLoss::of).distinct().count() > 1,
                spec,
                "with packet loss all groups of a mix share one path; set it and the distance outside the groups");
        PacketLoss loss = of(spec).orElse(null);
        if (loss == null) {
            for (Setting detail : List.of(Setting.LOSS_BURST, Setting.TCP_CONGESTION)) {
                Conditions.refuseIf(
                        groups.stream().anyMatch(group -> group.has(detail)),
                        spec,
                        detail.key() + " needs packet-loss, which may be 0%");
            }
            return;
        }
        Conditions.refuseIf(
                Workers.of(spec.settings())
                        .filter(workers -> !workers.areForked())
                        .isPresent(),
                spec,
                "packet loss happens in a network namespace, which workers that are already running are not in; give workers a number");
        Conditions.refuseIf(
                spec.settings().has(Setting.SOURCE_ADDRESSES),
                spec,
                "with packet loss each client has an address of its own; leave out source-addresses");
        Conditions.refuseIf(
                loss.share() > 0
                        && groups.stream().anyMatch(group -> group.has(Setting.STAY) || group.has(Setting.HOLD)),
                spec,
                "packet loss can hold up a packet for any time, so nobody could say what a client that comes and goes is owed; leave out stay and hold");
    }
}
