package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Bottleneck;
import dev.pushbench.lab.plan.Conditions;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the most clients that meet the objective: it raises them until a step fails, and then halves the interval. The
 * size that it ends on must pass twice, or the search goes on below it.
 * Its choices follow from the steps' results alone, so an interrupted search replays what is stored and goes on.
 */
final class CapacitySearch {
    /** A miss by less than this factor may be noise, and gets a second try. */
    private static final double NEAR_MISS = 3;

    /** After this many short steps that all held, latency evidently says little about the room left. */
    private static final int MOST_SHORT_STEPS = 2;

    private final Function<RunSpec, RunResult> step;
    private final Preflight machine;

    /** How often each size has been run. */
    private final Map<Integer, Integer> tries = new HashMap<>();

    private record Miss(int clients, Capacity.Limit limit, String detail) {
        static Miss of(RunResult run) {
            return new Miss(
                    run.clients(),
                    Bottleneck.of(run),
                    String.format(Locale.ROOT, "at %,d clients: %s", run.clients(), String.join("; ", run.reasons())));
        }
    }

    CapacitySearch(Function<RunSpec, RunResult> step, Preflight machine) {
        this.step = step;
        this.machine = machine;
    }

    /** About how many steps a search takes. */
    static int expectedSteps(RunSpec first, int most) {
        double doublings = Math.log((double) most / first.clients()) / Math.log(2);
        double halvings = -Math.log(first.settings().number(Setting.SEARCH_PRECISION)) / Math.log(2);
        return (int) Math.ceil(2 + doublings * 2 / 3 + halvings);
    }

    Capacity find(RunSpec first, int most) {
        double precision = first.settings().number(Setting.SEARCH_PRECISION);
        Miss ceiling = ceiling(first, most);
        int top = ceiling.clients - 1;
        tries.clear();
        Deque<RunResult> passes = new ArrayDeque<>();
        Miss miss = null;
        int shortSteps = 0;
        int clients = first.clients();
        while (true) {
            RunResult run = attempt(withClients(first, clients));
            if (run.verdict() == Verdict.PASS) {
                passes.push(run);
            } else {
                miss = Miss.of(run);
            }
            int held = held(passes);
            if (miss == null && held < top) {
                double growth =
                        shortSteps < MOST_SHORT_STEPS ? Math.min(2, Math.max(1 + precision, room(first, run))) : 2;
                shortSteps = growth < 2 ? shortSteps + 1 : 0;
                clients = measurable(first, Math.min(top, Math.max(clients + 1, (int) (clients * growth))), ceiling);
            } else {
                clients = miss == null ? 0 : between(first, held, miss);
            }
            while (clients == 0 && !passes.isEmpty()) {
                RunResult again = confirm(withClients(first, held(passes)));
                if (again.verdict() == Verdict.PASS) {
                    break;
                }
                passes.pop();
                miss = Miss.of(again);
                clients = between(first, held(passes), miss);
            }
            if (clients == 0) {
                break;
            }
        }
        RunResult best = passes.peek();
        Miss end = requireNonNullElse(miss, ceiling);
        return new Capacity(
                first.scenarioName(),
                first.transportTraits().name(),
                first.target(),
                best == null ? first.settings().find(Setting.ENGINES).orElse(null) : best.engine(),
                first.variant(),
                first.repeat(),
                held(passes),
                end.limit == Capacity.Limit.GENERATOR
                        || end.limit == Capacity.Limit.FILE_LIMIT
                        || end.limit == Capacity.Limit.SEARCH_RANGE,
                end.limit,
                best == null ? null : best.id(),
                end.detail);
    }

    private static int held(Deque<RunResult> passes) {
        return passes.isEmpty() ? 0 : passes.getFirst().clients();
    }

    /** The next size to try; 0 if the two are close enough. */
    private static int between(RunSpec first, int held, Miss miss) {
        if (miss.clients <= Math.max(held + 1, held * (1 + first.settings().number(Setting.SEARCH_PRECISION)))) {
            return 0;
        }
        // Below a failed first step it goes down faster, since the cause may not be the load at all.
        return measurable(first, held == 0 ? Math.max(1, miss.clients / 4) : (held + miss.clients) / 2, miss);
    }

    /** The first size from there on that measures anyone; 0 if there is none below the miss. */
    private static int measurable(RunSpec first, int from, Miss beyond) {
        return IntStream.range(from, beyond.clients)
                .filter(clients -> !measuresNobody(withClients(first, clients)))
                .findFirst()
                .orElse(0);
    }

    /** Such a step would pass whatever the server did. */
    private static boolean measuresNobody(RunSpec spec) {
        return Conditions.leavesNoneHealthy(spec) || spec.audience() == 0;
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
        RunResult run = once(spec);
        return isNearMiss(spec, run) ? once(spec) : run;
    }

    /** The run that decides a size that has passed once: it takes two passes in three tries at most. */
    private RunResult confirm(RunSpec spec) {
        return tries.getOrDefault(spec.clients(), 0) == 1 ? attempt(spec) : once(spec);
    }

    private RunResult once(RunSpec spec) {
        return step.apply(spec.at(spec.repeat(), tries.merge(spec.clients(), 1, Integer::sum)));
    }

    private static boolean isNearMiss(RunSpec spec, RunResult run) {
        Objective objective = spec.settings().objective();
        Latency latency = run.latencyMs();
        return run.verdict() != Verdict.PASS
                && latency != null
                && latency.missing() == 0
                && objective.measure(latency.decode()) > objective.limitMs()
                && objective.measure(latency.decode()) < NEAR_MISS * objective.limitMs();
    }

    static RunSpec withClients(RunSpec spec, int clients) {
        return spec.with(Setting.CLIENTS, String.valueOf(clients));
    }
}
