package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.plan.Hardships;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.ChildServer;
import java.util.Locale;
import java.util.function.Function;

/**
 * Finds the most clients that meet the objective: it raises them until a step fails, and then halves the interval.
 * Its choices follow from the steps' results alone, so an interrupted search replays what is stored and goes on.
 */
final class CapacitySearch {
    private static final double BUSY = 0.85;

    /** A miss by less than this factor may be noise, and gets a second try. */
    private static final double NEAR_MISS = 3;

    /** After this many short steps that all held, latency evidently says little about the room left. */
    private static final int MOST_SHORT_STEPS = 2;

    private final Function<RunSpec, RunResult> step;
    private final Preflight machine;

    private record Miss(int clients, Capacity.Limit limit, String detail) {}

    CapacitySearch(Function<RunSpec, RunResult> step, Preflight machine) {
        this.step = step;
        this.machine = machine;
    }

    /** About how many steps a search takes. */
    static int expectedSteps(RunSpec first, int most) {
        double doublings = Math.log((double) most / first.clients()) / Math.log(2);
        double halvings = -Math.log(first.settings().number(Setting.SEARCH_PRECISION)) / Math.log(2);
        return (int) Math.ceil(1 + doublings * 2 / 3 + halvings);
    }

    Capacity find(RunSpec first, int most) {
        double precision = first.settings().number(Setting.SEARCH_PRECISION);
        Miss ceiling = ceiling(first, most);
        int top = ceiling.clients - 1;
        RunResult best = null;
        Miss miss = null;
        int held = 0;
        int shortSteps = 0;
        int clients = first.clients();
        while (true) {
            RunResult run = attempt(withClients(first, clients));
            if (run.verdict() == Verdict.PASS) {
                best = run;
                held = clients;
            } else {
                miss = new Miss(
                        clients,
                        whatGaveOut(run),
                        String.format(Locale.ROOT, "at %,d clients: %s", clients, String.join("; ", run.reasons())));
            }
            if (miss == null ? held == top : miss.clients <= Math.max(held + 1, held * (1 + precision))) {
                break;
            }
            if (miss == null) {
                double growth =
                        shortSteps < MOST_SHORT_STEPS ? Math.min(2, Math.max(1 + precision, room(first, run))) : 2;
                shortSteps = growth < 2 ? shortSteps + 1 : 0;
                clients = Math.min(top, Math.max(clients + 1, (int) (clients * growth)));
            } else {
                // Below a failed first step it goes down faster, since the cause may not be the load at all.
                clients = held == 0 ? Math.max(1, miss.clients / 4) : (held + miss.clients) / 2;
            }
            int beyond = requireNonNullElse(miss, ceiling).clients;
            while (clients < beyond && measuresNobody(withClients(first, clients))) {
                clients++;
            }
            if (clients == beyond) {
                break;
            }
        }
        Miss end = requireNonNullElse(miss, ceiling);
        return new Capacity(
                first.scenario().label(),
                first.transport().label(),
                first.target(),
                best == null ? first.settings().find(Setting.ENGINES).orElse(null) : best.engine(),
                first.variant(),
                first.repeat(),
                held,
                end.limit == Capacity.Limit.GENERATOR
                        || end.limit == Capacity.Limit.FILE_LIMIT
                        || end.limit == Capacity.Limit.SEARCH_RANGE,
                end.limit,
                best == null ? null : best.id(),
                end.detail);
    }

    /** Such a step would pass whatever the server did. */
    private static boolean measuresNobody(RunSpec spec) {
        return Hardships.leavesNoneHealthy(spec) || spec.audience() == 0;
    }

    /** How many times a run's latency fits into the limit. A server that batches slows down in step with its clients. */
    private static double room(RunSpec spec, RunResult run) {
        Objective objective = spec.settings().objective();
        Latency latency = run.latencyMs();
        return latency == null
                ? Double.POSITIVE_INFINITY
                : objective.limitMs() / Math.max(1e-9, objective.measure(latency.decode()));
    }

    /** The fewest clients that cannot even be tried. */
    private Miss ceiling(RunSpec first, int most) {
        if (machine.obstacle(withClients(first, most)).isEmpty()) {
            return new Miss(
                    most + 1,
                    Capacity.Limit.SEARCH_RANGE,
                    String.format(Locale.ROOT, "the search ends at %,d clients", most));
        }
        int possible = first.clients();
        int impossible = most;
        while (impossible - possible > 1) {
            int middle = (possible + impossible) / 2;
            if (machine.obstacle(withClients(first, middle)).isEmpty()) {
                possible = middle;
            } else {
                impossible = middle;
            }
        }
        RunSpec blocked = withClients(first, impossible);
        Capacity.Limit limit =
                machine.socketObstacle(blocked).isPresent() ? Capacity.Limit.FILE_LIMIT : Capacity.Limit.GENERATOR;
        return new Miss(impossible, limit, machine.obstacle(blocked).orElseThrow());
    }

    private RunResult attempt(RunSpec spec) {
        RunResult run = step.apply(spec);
        Objective objective = spec.settings().objective();
        Latency latency = run.latencyMs();
        boolean nearMiss = run.verdict() != Verdict.PASS
                && latency != null
                && latency.missing() == 0
                && objective.measure(latency.decode()) > objective.limitMs()
                && objective.measure(latency.decode()) < NEAR_MISS * objective.limitMs();
        return nearMiss ? step.apply(spec.at(spec.repeat(), 2)) : run;
    }

    private static Capacity.Limit whatGaveOut(RunResult run) {
        String reasons = String.join("; ", run.reasons());
        if (reasons.contains(ChildServer.OUT_OF_MEMORY)) {
            return Capacity.Limit.SERVER_MEMORY;
        }
        if (reasons.matches("(?is).*(too many open files|assign requested address|address already in use).*")) {
            return Capacity.Limit.FILE_LIMIT;
        }
        if (run.verdict() == Verdict.INVALID) {
            return Capacity.Limit.GENERATOR;
        }
        ServerCost server = run.server();
        boolean busy = server != null
                && server.cpuCores() != null
                && server.cores() != null
                && server.cpuCores() >= BUSY * server.cores();
        return busy ? Capacity.Limit.SERVER_CPU : Capacity.Limit.OTHER;
    }

    static RunSpec withClients(RunSpec spec, int clients) {
        return spec.with(Setting.CLIENTS, String.valueOf(clients));
    }
}
