package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Bottleneck;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most clients that meet the objective: it raises them until a step fails, and then halves the interval. The
 * size that it ends on must pass twice, or the search goes on below it.
 * Its choices follow from the steps' results alone, so an interrupted search replays what is stored and goes on.
 */
final class CapacitySearch {
    /** A miss by less than this factor may be noise, and gets a second try. */
    private static final double NEAR_MISS = 3;

    private final Steps steps;
    private final Objective objective;
    private final double precision;

    /** How often each size has been run. */
    private final Map<Integer, Integer> tries = new HashMap<>();

    interface Steps {
        /** The attempt counts from 1 for each size. */
        RunResult run(int clients, int attempt);

        /** If not, the step would pass whatever the server did. */
        boolean measuresAnyone(int clients);
    }

    /** The largest size that held, if any did, and what stood above it. */
    record Outcome(@Nullable RunResult best, Miss end) {}

    record Miss(
            int clients,
            Capacity.Limit limit,
            String detail,
            @Nullable String group) {
        Miss(int clients, Capacity.Limit limit, String detail) {
            this(clients, limit, detail, null);
        }

        static Miss of(RunResult run) {
            return new Miss(
                    run.clients(),
                    Bottleneck.of(run),
                    String.format(Locale.ROOT, "at %,d clients: %s", run.clients(), String.join("; ", run.reasons())),
                    run.weakestGroup().orElse(null));
        }
    }

    CapacitySearch(Steps steps, Objective objective, double precision) {
        this.steps = steps;
        this.objective = objective;
        this.precision = precision;
    }

    /** About how many steps a search takes. */
    static int expectedSteps(int first, int most, double precision) {
        double doublings = Math.log((double) most / first) / Math.log(2);
        double halvings = -Math.log(precision) / Math.log(2);
        return (int) Math.ceil(2 + doublings * 2 / 3 + halvings);
    }

    /** @param ceiling the fewest clients that cannot even be tried */
    Outcome find(int first, Miss ceiling) {
        int top = ceiling.clients - 1;
        tries.clear();
        Deque<RunResult> passes = new ArrayDeque<>();
        Miss miss = null;
        double leastGain = precision;
        int clients = first;
        while (true) {
            RunResult run = attempt(clients);
            if (run.verdict() == Verdict.PASS) {
                passes.push(run);
            } else {
                miss = Miss.of(run);
            }
            int held = held(passes);
            if (miss == null && held < top) {
                double room = room(run);
                double growth = Math.min(2, Math.max(1 + leastGain, room));
                if (room < 1 + leastGain) {
                    // Should this step hold too, latency says little about the room left.
                    leastGain *= 2;
                }
                clients = measurable(Math.min(top, Math.max(clients + 1, (int) (clients * growth))), ceiling);
            } else {
                clients = miss == null ? 0 : between(held, miss);
            }
            while (clients == 0 && !passes.isEmpty()) {
                RunResult again = confirm(held(passes));
                if (again.verdict() == Verdict.PASS) {
                    break;
                }
                passes.pop();
                miss = Miss.of(again);
                clients = between(held(passes), miss);
            }
            if (clients == 0) {
                break;
            }
        }
        return new Outcome(passes.peek(), requireNonNullElse(miss, ceiling));
    }

    private static int held(Deque<RunResult> passes) {
        return passes.isEmpty() ? 0 : passes.getFirst().clients();
    }

    /** The next size to try; 0 if the two are close enough. */
    private int between(int held, Miss miss) {
        if (miss.clients <= Math.max(held + 1, held * (1 + precision))) {
            return 0;
        }
        // Below a failed first step it goes down faster, since the cause may not be the load at all.
        return measurable(held == 0 ? Math.max(1, miss.clients / 4) : (held + miss.clients) / 2, miss);
    }

    /** The first size from there on that measures anyone; 0 if there is none below the miss. */
    private int measurable(int from, Miss beyond) {
        return IntStream.range(from, beyond.clients)
                .filter(steps::measuresAnyone)
                .findFirst()
                .orElse(0);
    }

    /** How many times a run's latency fits into the limit. A server that batches slows down in step with its clients. */
    private double room(RunResult run) {
        return 1 / Math.max(1e-12, strain(run));
    }

    /** Its latency as a multiple of the limit. With groups, that of the one that is nearest its own. */
    private double strain(RunResult run) {
        if (run.groups() != null) {
            return run.judgedGroups().stream()
                    .mapToDouble(GroupResult::strain)
                    .max()
                    .orElse(0);
        }
        Latency latency = run.latencyMs();
        return latency == null ? 0 : objective.measure(latency.decode()) / objective.limitMs();
    }

    private RunResult attempt(int clients) {
        RunResult run = once(clients);
        return isNearMiss(run) ? once(clients) : run;
    }

    /** The run that decides a size that has passed once: it takes two passes in three tries at most. */
    private RunResult confirm(int clients) {
        return tries.getOrDefault(clients, 0) == 1 ? attempt(clients) : once(clients);
    }

    private RunResult once(int clients) {
        return steps.run(clients, tries.merge(clients, 1, Integer::sum));
    }

    private boolean isNearMiss(RunResult run) {
        Latency latency = run.latencyMs();
        return run.verdict() != Verdict.PASS
                && latency != null
                && latency.missing() == 0
                && (run.delivery() == null || run.delivery().lost() == 0)
                && strain(run) > 1
                && strain(run) < NEAR_MISS;
    }
}
