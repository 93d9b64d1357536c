package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.util.Locale;
import java.util.Optional;
import org.apiguardian.api.API;

/** What a run's groups may ask for together. */
@API(status = INTERNAL)
public final class TrafficLimits {
    private static final int MOST_ARRIVALS = 2 * Setting.MOST_CLIENTS;

    /** The time of each is kept in memory. */
    private static final int MOST_POISSON_MESSAGES = 20_000_000;

    private TrafficLimits() {}

    /** Whether each group of the run has a client. */
    public static boolean fillsEveryGroup(RunSpec spec) {
        return !spec.isMix() || spec.clients() >= spec.groups().size();
    }

    /** What to change before the run is within the limits that depend on its clients. */
    public static Optional<String> excess(RunSpec spec) {
        double arrivals = 0;
        double publishers = 0;
        double poisson = 0;
        boolean turnsOver = false;
        for (GroupSpec group : spec.groups()) {
            RunSpec own = group.spec();
            turnsOver |= own.turnover() > 1;
            // Each worker keeps all the clients of such a group, and only its share of the others.
            arrivals += own.clients() * (own.turnover() > 1 ? own.turnover() : 1.0 / Workers.countIn(spec.settings()));
            publishers += (double) own.scale().publishers()
                    * (own.scenarioTraits().clientsOnlyListen(own) ? 1 : own.turnover())
                    * (own.settings().flag(Setting.ANSWERS) ? 2 : 1);
            poisson += Spacing.of(own.settings()) == Spacing.POISSON ? (double) own.messages() : 0;
        }
        if (turnsOver && arrivals > MOST_ARRIVALS) {
            return tooMany(spec, arrivals, "clients in all", MOST_ARRIVALS, "raise stay, or lower clients or duration");
        }
        Optional<String> unnumbered = WorkerRules.excess(spec, publishers);
        if (unnumbered.isPresent()) {
            return unnumbered;
        }
        return poisson > MOST_POISSON_MESSAGES
                ? tooMany(spec, poisson, "messages at poisson times", MOST_POISSON_MESSAGES, "lower rate or duration")
                : Optional.empty();
    }

    private static Optional<String> tooMany(RunSpec spec, double count, String what, int most, String advice) {
        return Optional.of(String.format(
                Locale.ROOT,
                "%s would have %,.0f %s, and the limit is %,d; %s",
                spec.title(),
                count,
                what,
                most,
                advice));
    }

    private static boolean outlastsLeadIn(RunSpec spec) {
        Settings settings = spec.settings();
        if (spec.leadIn().isZero()) {
            return true;
        }
        double intervalMillis =
                settings.has(Setting.RATE) ? 1000 * Spacing.burst(settings) / settings.number(Setting.RATE) : 1;
        return (double) spec.loadTime().minus(spec.leadIn()).toMillis() >= intervalMillis - 1e-6;
    }

    static void check(RunSpec spec) {
        if (!fillsEveryGroup(spec)) {
            throw new LabException(spec.title() + ": a mix needs a client for each of its "
                    + spec.groups().size() + " groups; raise clients");
        }
        for (GroupSpec group : spec.groups()) {
            Settings settings = group.spec().settings();
            if (settings.has(Setting.FOLLOW) && settings.count(Setting.FOLLOW) > settings.count(Setting.TOPICS)) {
                throw new LabException(group.spec().title() + ": follow cannot be more than topics");
            }
            if (!outlastsLeadIn(group.spec())) {
                throw new LabException(group.spec().title()
                        + ": the lead-in would leave a publisher no message to time; lower lead-in, or raise duration");
            }
            if (settings.has(Setting.STAY) && settings.flag(Setting.ANSWERS)) {
                throw new LabException(
                        group.spec().title() + ": clients that answer cannot leave; leave out stay or answers");
            }
        }
        excess(spec).ifPresent(cause -> {
            throw new LabException(cause);
        });
    }
}
