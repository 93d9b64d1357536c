package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/**
 * What one contender needs for the plan's audience. A figure that the runs do not support is absent.
 *
 * @param basis the passing size that the figures come from
 * @param ceiling whether the cores overstate the need: the basis is larger than the audience, or their limit was not found
 * @param method how each figure came about, in sentences
 * @param failure the smallest size above the basis that failed, if it bears on the audience
 */
public record Sizing(
        Cell basis,
        int audience,
        boolean measured,
        boolean ceiling,
        @Nullable Double cores,
        @Nullable Double megabytes,
        @Nullable Double megabits,
        List<String> method,
        @Nullable Failure failure) {
    /**
     * A size that did not hold, and what gave out there.
     *
     * @param group the one whose objective gave out, if any did
     */
    public record Failure(
            int clients, Capacity.Limit limit, @Nullable String group) {
        public Failure(int clients, Capacity.Limit limit) {
            this(clients, limit, null);
        }
    }

    /** A sizing that no failure bears on. */
    public Sizing(
            Cell basis,
            int audience,
            boolean measured,
            boolean ceiling,
            @Nullable Double cores,
            @Nullable Double megabytes,
            @Nullable Double megabits,
            List<String> method) {
        this(basis, audience, measured, ceiling, cores, megabytes, megabits, method, null);
    }

    /** A failure further above the largest pass than this says little about where the limit lies. */
    private static final double NEAR = 1.25;

    private static final String TRAFFIC = "the mean traffic to the clients, plus 66 bytes of Ethernet, IP and TCP"
            + " headers for each packet (42 with UDP), which loopback hides. Acknowledgements come on top, and TLS if the run had none.";

    /** Takes one contender's cells at one workload, by rising size. Null if none that passed can serve. */
    static @Nullable Sizing of(int audience, List<Cell> cells, @Nullable Headroom search) {
        // A search gives a near miss a second try, so a size that it held may have a failed run too.
        List<Cell> passed = cells.stream()
                .filter(cell -> cell.clients() > 0)
                .filter(cell -> search == null
                        ? cell.passed()
                        : cell.clients() <= search.least() && cell.count(Verdict.PASS) > 0)
                .toList();
        // Only the nearest size may vouch for the audience: a pass further up does not undo a failure there.
        Cell covering = cells.stream()
                .filter(cell -> cell.clients() >= audience && !cell.valid().isEmpty())
                .findFirst()
                .orElse(null);
        if (covering != null && passed.contains(covering)) {
            return measured(audience, covering);
        }
        List<Cell> below =
                passed.stream().filter(cell -> cell.clients() < audience).toList();
        if (below.isEmpty()) {
            return null;
        }
        return extrapolated(
                audience, below, failure(audience, below.get(below.size() - 1), cells, search), search != null);
    }

    private static @Nullable Failure failure(int audience, Cell basis, List<Cell> cells, @Nullable Headroom search) {
        if (search != null && search.atLeast()) {
            return null;
        }
        List<Cell> failed = cells.stream()
                .filter(cell -> cell.clients() > basis.clients() && cell.failed())
                .toList();
        if (search != null) {
            return new Failure(
                    failed.isEmpty() ? basis.clients() + 1 : failed.get(0).clients(),
                    prevailing(search.searches().stream().map(Capacity::limit).toList()),
                    commonest(search.searches().stream().flatMap(one -> Stream.ofNullable(one.group()))));
        }
        return failed.stream()
                .findFirst()
                .filter(cell -> cell.clients() <= Math.max(audience, basis.clients() * NEAR))
                .map(cell -> new Failure(
                        cell.clients(),
                        prevailing(cell.valid().stream()
                                .filter(run -> run.verdict() == Verdict.FAIL)
                                .map(Bottleneck::of)
                                .toList()),
                        commonest(cell.valid().stream().flatMap(run -> run.weakestGroup().stream()))))
                .filter(failure -> failure.limit != Capacity.Limit.FILE_LIMIT)
                .orElse(null);
    }

    private static @Nullable String commonest(Stream<String> groups) {
        List<String> all = groups.toList();
        return all.stream()
                .max(Comparator.comparingInt(group -> Collections.frequency(all, group)))
                .orElse(null);
    }

    /** A server that is short of memory keeps its cores busy collecting, so memory goes first. */
    private static Capacity.Limit prevailing(List<Capacity.Limit> limits) {
        return Stream.of(Capacity.Limit.SERVER_MEMORY, Capacity.Limit.SERVER_CPU)
                .filter(limits::contains)
                .findFirst()
                .orElse(limits.get(0));
    }

    private static Sizing measured(int audience, Cell basis) {
        Integer given = basis.serverCores();
        return new Sizing(
                basis,
                audience,
                true,
                basis.clients() > audience,
                value(basis, Metric.CPU),
                value(basis, Metric.RESIDENT),
                value(basis, Metric.NETWORK),
                List.of(
                        String.format(Locale.ROOT, "Measured in passing runs of %,d clients.", basis.clients()),
                        "Cores: the mean CPU under load"
                                + (given == null ? "." : ", of " + given + " that the server could use."),
                        "Memory: the peak resident size.",
                        "Network: " + TRAFFIC));
    }

    private static Sizing extrapolated(int audience, List<Cell> passed, @Nullable Failure failure, boolean searched) {
        Cell basis = passed.get(passed.size() - 1);
        int growth = basis.workload().growth();
        double times = (double) audience / basis.clients();
        double squared = growth == 2 ? 1 : squaredShare(basis);
        double work = squared * times * times + (1 - squared) * times;
        List<String> method = new ArrayList<>();
        method.add(
                String.format(
                        Locale.ROOT,
                        "Extrapolated from %,d clients, the largest size that passed. The audience is %,.1f times that work, which grows %s.",
                        basis.clients(),
                        work,
                        squared == 1
                                ? "with the square of the clients"
                                : squared == 0
                                        ? "in step with the clients"
                                        : "with the square of the clients in some groups, and in step with them in the others"));
        boolean limitFound = failure != null
                && failure.limit == Capacity.Limit.SERVER_CPU
                && (searched || failure.clients <= basis.clients() * NEAR);
        Double cores = cores(basis, work, failure, limitFound, method);
        Double megabytes = megabytes(audience, passed, method);
        if (failure != null && failure.limit == Capacity.Limit.SERVER_MEMORY) {
            // What fitted in the memory that the server had is all that is known to fit.
            Double resident = value(basis, Metric.RESIDENT);
            double copies = resident == null ? 0 : resident * audience / basis.clients();
            if (megabytes != null && copies > megabytes) {
                megabytes = copies;
                method.set(
                        method.size() - 1,
                        "Memory: peak resident memory in proportion to the clients, since memory is what gave out.");
            }
        }
        Double megabits = value(basis, Metric.NETWORK);
        if (megabits != null) {
            method.add("Network: that multiple of " + TRAFFIC);
        }
        return new Sizing(
                basis,
                audience,
                false,
                !limitFound,
                cores,
                megabytes,
                megabits == null ? null : megabits * work,
                method,
                failure);
    }

    /** The share of a mix's deliveries that go to groups whose work grows with the square of their clients. */
    private static double squaredShare(Cell basis) {
        double all = 0;
        double squared = 0;
        for (RunResult run : basis.valid()) {
            for (GroupResult group : run.judgedGroups()) {
                all += (double) group.delivery().expected();
                squared += new Workload(group.scenario(), "").growth() == 2
                        ? (double) group.delivery().expected()
                        : 0;
            }
        }
        return all == 0 ? 0 : squared / all;
    }

    /** Whole cores are scaled and never the busy share: batching makes CPU rise far slower than clients. */
    private static @Nullable Double cores(
            Cell basis, double work, @Nullable Failure failure, boolean limitFound, List<String> method) {
        Integer given = basis.serverCores();
        boolean memory = failure != null && failure.limit == Capacity.Limit.SERVER_MEMORY;
        if (failure != null && !memory && given != null) {
            method.add(String.format(
                    Locale.ROOT,
                    "Cores: that multiple of the %d that the server had, since %,d clients failed on them.%s"
                            + " It assumes that more cores or servers share the work evenly.",
                    given,
                    failure.clients,
                    limitFound ? "" : " Where the limit of its CPU lies is not known, so it may need fewer."));
            return Math.ceil(given * work);
        }
        Double busy = value(basis, Metric.CPU);
        if (busy == null) {
            return null;
        }
        if (memory) {
            method.add("Cores: that multiple of the CPU that the server used, since it was memory that gave out."
                    + " A busier server batches more, so it may need fewer.");
            return Math.max(1, Math.ceil(busy * work));
        }
        int occupied = Math.min(Math.max(1, (int) Math.ceil(busy)), given == null ? Integer.MAX_VALUE : given);
        method.add(
                "Cores: that multiple of the " + occupied + " that the server occupied."
                        + (limitFound
                                ? ""
                                : " Its limit was not found, so it may need far fewer; a capacity search that reaches it tells how many."));
        return Math.ceil(occupied * work);
    }

    private static @Nullable Double megabytes(int audience, List<Cell> passed, List<String> method) {
        Cell basis = passed.get(passed.size() - 1);
        Double resident = value(basis, Metric.RESIDENT);
        if (resident == null) {
            return null;
        }
        // A JVM's resident size mostly reflects its flags, so its live memory tells the growth better.
        boolean live = passed.stream().allMatch(cell -> cell.estimate(Metric.HEAP) != null);
        SimpleRegression fit = new SimpleRegression();
        for (Cell cell : passed) {
            for (RunResult run : cell.valid()) {
                Double used = (live ? Metric.HEAP : Metric.RESIDENT).of(run);
                if (used != null) {
                    fit.addData(cell.clients(), used + (live ? requireNonNullElse(Metric.DIRECT.of(run), 0.0) : 0));
                }
            }
        }
        double perClient = passed.size() > 1 && fit.getN() > 2 ? fit.getSlope() + fit.getSlopeConfidenceInterval() : 0;
        if (perClient > 0 && perClient < resident / basis.clients()) {
            method.add(String.format(
                    Locale.ROOT,
                    "Memory: that size's peak resident memory, plus %,.1f kB for each further client in the same process: the top"
                            + " of the 95%% interval for the growth of %s over the passing sizes."
                            + " A collector's headroom and the kernel's socket buffers come on top.",
                    perClient * 1000,
                    live ? "live heap and direct buffers" : "resident memory"));
            return resident + perClient * (audience - basis.clients());
        }
        if (live) {
            double used = requireNonNullElse(value(basis, Metric.HEAP), 0.0)
                    + requireNonNullElse(value(basis, Metric.DIRECT), 0.0);
            method.add(
                    "Memory: that size's peak resident memory, with its live heap and direct buffers in proportion to the clients."
                            + " This overstates their growth, which the runs do not tell from their fixed part.");
            return resident + used * ((double) audience / basis.clients() - 1);
        }
        method.add(
                "Memory: peak resident memory in proportion to the clients, as for copies of that server. This overstates"
                        + " one process's need, but the runs do not tell its fixed cost from its growth.");
        return resident * audience / basis.clients();
    }

    private static @Nullable Double value(Cell cell, Metric metric) {
        Estimate estimate = cell.estimate(metric);
        return estimate == null ? null : estimate.value();
    }
}
