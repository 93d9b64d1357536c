package dev.pushbench.junit;

import dev.pushbench.lab.experiment.EmbeddedRuns;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.FaultyDelivery;
import dev.pushbench.lab.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What became of the messages of a {@link Load}. */
public final class Audit {
    private static final int MOST_SHOWN = 10;
    private static final int MOST_CLIENTS_SHOWN = 5;

    private final EmbeddedRuns.Outcome outcome;

    Audit(EmbeddedRuns.Outcome outcome) {
        this.outcome = outcome;
    }

    /**
     * Asserts that the service accepted every publish, and that each client got every message it was owed: once, in order
     * and intact. The {@link Traffic} may allow less, or limit latency too.
     *
     * @throws AssertionError with the faulty messages and a link to the report
     */
    public Audit assertPassed() {
        if (!passed()) {
            throw new AssertionError(this.toString());
        }
        return this;
    }

    /** Whether {@link #assertPassed} would return. */
    public boolean passed() {
        return outcome.objections().isEmpty();
    }

    /** The counts of all runs together, without the clients that were made slow, stalled or dropping. */
    public Delivery delivery() {
        return Delivery.sumOf(runs());
    }

    /** Each faulty delivery, with the earliest of a run first. The runs share a limit of 10,000. */
    public List<FaultyDelivery> faults() {
        return runs().stream().flatMap(run -> faultsOf(run).stream()).toList();
    }

    /** All the figures of each run, as in {@code result.json}. */
    public List<RunResult> runs() {
        return outcome.result().runs();
    }

    /** The file {@code report.html}. Beside it are {@code result.json} and the folder {@code export}. */
    public Path report() {
        return outcome.report();
    }

    /** A line for each run, the first faulty messages of those that failed, and a link to the report. */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        for (RunResult run : runs()) {
            String objection = outcome.objections().get(run.id());
            if (objection != null) {
                lines.add(run.id() + " failed: " + objection);
                lines.addAll(faultLines(run));
            }
        }
        runs().stream()
                .filter(run -> !outcome.objections().containsKey(run.id()))
                .forEach(run -> lines.add(run.id() + " passed, with "
                        + Text.count(Delivery.sumOf(List.of(run)).received()) + " deliveries"));
        lines.add("Report: " + report().toUri());
        return lines.stream().map(Text::printable).collect(Collectors.joining("\n"));
    }

    /** One for each message and kind of fault, with the clients that it befell. */
    private List<String> faultLines(RunResult run) {
        Map<String, List<Integer>> clients = new LinkedHashMap<>();
        for (FaultyDelivery fault : faultsOf(run)) {
            clients.computeIfAbsent(describe(fault), message -> new ArrayList<>())
                    .add(fault.client());
        }
        List<String> lines = new ArrayList<>();
        long shown = 0;
        for (Map.Entry<String, List<Integer>> message : clients.entrySet()) {
            if (lines.size() < MOST_SHOWN) {
                lines.add("  " + message.getKey() + ", for " + some(message.getValue()));
                shown += message.getValue().size();
            }
        }
        long rest = run.faults() == null ? 0 : run.faults().total() - shown;
        if (rest > 0) {
            lines.add("  and " + Text.count(rest, "more fault") + "; see "
                    + report().resolveSibling("export").resolve("faults.csv").toUri());
        }
        return lines;
    }

    private static String describe(FaultyDelivery fault) {
        return fault.fault() + ": message" + (fault.sequence() == null ? "" : " " + fault.sequence())
                + " of publisher " + fault.publisher() + " on " + fault.topic()
                + (fault.stamp() == null ? "" : " (" + fault.stamp() + ")");
    }

    private static String some(List<Integer> clients) {
        String first = clients.stream()
                .sorted()
                .limit(MOST_CLIENTS_SHOWN)
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
        int others = clients.size() - MOST_CLIENTS_SHOWN;
        return (clients.size() == 1 ? "client " : "clients ") + first + (others > 0 ? " and " + others + " more" : "");
    }

    private static List<FaultyDelivery> faultsOf(RunResult run) {
        return run.faults() == null ? List.of() : run.faults().first();
    }
}
