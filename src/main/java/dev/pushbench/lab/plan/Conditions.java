package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.result.Distance;
import java.util.stream.Stream;

/** The rules for distance, bad clients, storms and poll limits. What a run could not honour is refused. */
public final class Conditions {
    private Conditions() {}

    /** Whether the lab will cut connections. */
    public static boolean cuts(RunSpec spec) {
        return spec.settings().has(Setting.STORM_AT) || Misbehaviour.DROPPING.clients(spec) > 0;
    }

    /** Whether the run, or a group of its mix, has clients and all of them are bad. */
    public static boolean leavesNoneHealthy(RunSpec spec) {
        return spec.groups().stream()
                .map(GroupSpec::spec)
                .anyMatch(group -> group.clients() > 0 && badClients(group) >= group.clients());
    }

    private static int badClients(RunSpec spec) {
        return Stream.of(Misbehaviour.values())
                .mapToInt(kind -> kind.clients(spec))
                .sum();
    }

    static void check(RunSpec spec) {
        Settings settings = spec.settings();
        Distance distance = Network.distance(settings);
        int bad = badClients(spec);
        boolean storm = settings.has(Setting.STORM_AT);
        boolean onlyListen = spec.scenarioTraits().clientsOnlyListen(spec);
        refuseIf(
                (bad > 0 || storm || !distance.ofBytes().equals(Distance.NONE))
                        && !spec.transportTraits().can(Capability.SHAPING),
                spec,
                "the lab cannot delay, slow or cut " + spec.transportTraits().name() + "; choose other transports"
                        + (bad > 0 || storm ? "" : ", or set packet-loss, even to 0%, to have its packets delayed"));
        refuseIf(
                distance.jitterMs() > distance.roundTripMs(),
                spec,
                "jitter cannot be more than round-trip; raise that, or lower jitter");
        refuseIf(
                (bad > 0 || storm) && !onlyListen,
                spec,
                "bad clients and storms need clients that only listen to what the lab publishes; set scenario to broadcast, or to iot without answers");
        refuseIf(
                (bad > 0 || storm) && settings.has(Setting.STAY),
                spec,
                "bad clients and storms cannot go with stay; give them a group of their own in a mix");
        refuseIf(
                (bad > 0 || storm) && settings.has(Setting.FOLLOW) && settings.count(Setting.FOLLOW) > 1,
                spec,
                "bad clients and storms need clients that follow one topic; give them a group of their own in a mix");
        refuseIf(leavesNoneHealthy(spec), spec, "no client is left healthy; lower the shares of bad clients");
        refuseIf(
                cuts(spec) && !settings.flag(Setting.RECONNECT), spec, "clients that are cut off need reconnect: true");
        refuseIf(
                storm && settings.time(Setting.STORM_AT).compareTo(spec.loadTime()) >= 0,
                spec,
                "the storm would come after the load; lower storm-at or raise duration");
        refuseIf(
                settings.has(Setting.POLL_LIMIT)
                        && !settings.text(Setting.TARGETS).equals(TargetNames.OWN),
                spec,
                "poll-limit is for pushbench; write another server's limit into the url in its target file");
    }

    /** The bad clients of a run are audited together, and excused whatever any of its transports excuses. */
    static void checkPromises(RunSpec run) {
        refuseIf(
                run.perTransport().stream()
                        .anyMatch(one -> badClients(one) > 0
                                && one.settings().promise() != run.settings().promise()),
                run,
                "its bad clients would be excused what only another transport may lose or reorder; make two runs of them");
    }

    static void refuseIf(boolean wrong, RunSpec spec, String cause) {
        if (wrong) {
            throw new LabException(spec.title() + ": " + cause);
        }
    }
}
