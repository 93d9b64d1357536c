package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.Wire;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A run made up for a test: ten seconds of load and 1,000 deliveries, unless told otherwise. */
public final class MadeRun {
    private final String transport;
    private final int clients;
    private final Map<String, Object> others = new HashMap<>();
    private String scenario = "broadcast";
    private String variant = "";
    private int repeat = 1;
    private Verdict verdict = Verdict.PASS;
    private String error;
    private boolean stressed;
    private Histogram micros = histogram(1000, 2);
    private long lost;
    private int drainSeconds;
    private int cores = 1;
    private double cpu = 0.5;
    private long residentBytes = 200_000_000;
    private long heapBytes = 30_000_000;

    private MadeRun(String transport, int clients) {
        this.transport = transport;
        this.clients = clients;
    }

    public static MadeRun of(String transport, int clients) {
        return new MadeRun(transport, clients);
    }

    public MadeRun in(String scenario, String variant) {
        this.scenario = scenario;
        this.variant = variant;
        return this;
    }

    public MadeRun repeat(int repeat) {
        this.repeat = repeat;
        return this;
    }

    public MadeRun latency(double millis) {
        return latency(histogram(1000, millis));
    }

    public MadeRun latency(Histogram micros) {
        this.micros = micros;
        return this;
    }

    public MadeRun late() {
        stressed = true;
        verdict = Verdict.FAIL;
        return this;
    }

    public MadeRun losing(long lost) {
        this.lost = lost;
        return verdict(Verdict.FAIL);
    }

    public MadeRun verdict(Verdict verdict) {
        this.verdict = verdict;
        return this;
    }

    public MadeRun doubted() {
        return with("doubts", List.of(Doubt.GENERATOR));
    }

    /** The lost messages are the last ones, and the drain waited so long for them in silence. */
    public MadeRun pending(long lost, int drainSeconds) {
        this.drainSeconds = drainSeconds;
        long received = micros.getTotalCount();
        return losing(lost).with("delivery", new Delivery(received + lost, received, lost, 0, 0, 0, 0, 0, 0, lost));
    }

    public MadeRun broken(String error) {
        this.error = error;
        return verdict(Verdict.FAIL);
    }

    public MadeRun cpu(double busy, int cores) {
        this.cpu = busy;
        this.cores = cores;
        return this;
    }

    public MadeRun memory(long residentBytes, long heapBytes) {
        this.residentBytes = residentBytes;
        this.heapBytes = heapBytes;
        return this;
    }

    /** Sets any field of the result, by its name. */
    public MadeRun with(String field, Object value) {
        others.put(field, value);
        return this;
    }

    /** One repeat for each latency. */
    public List<RunResult> repeats(double... millis) {
        return IntStream.range(0, millis.length)
                .mapToObj(index -> repeat(index + 1).latency(millis[index]).build())
                .toList();
    }

    public RunResult build() {
        String id = String.join("/", scenario, transport, "x" + clients, variant, "r" + repeat);
        Map<String, String> settings = Map.of("clients", String.valueOf(clients));
        List<String> reasons = verdict == Verdict.PASS ? List.of() : List.of("made to be " + verdict.label());

        long received = micros.getTotalCount();
        Latency latency = Latency.of(micros, lost);
        // Each repeat starts its load a second later than the one before.
        double start = repeat;
        List<Sample> series = IntStream.rangeClosed(1, 2 * (repeat + 12 + drainSeconds))
                .mapToObj(step -> sample(step / 2.0, step / 2.0 > start && step / 2.0 <= start + 10, latency))
                .toList();
        RunResult run = new RunResult(
                id,
                scenario,
                transport,
                "pushbench",
                "cursor",
                clients,
                variant,
                repeat,
                settings,
                verdict,
                reasons,
                null,
                stressed,
                new Delivery(received + lost, received, lost, 0, 0, 0, 0, lost, 0, 0),
                new Publishes(10, 10, 0, 0, 0),
                received / 10.0,
                latency,
                null,
                null,
                null,
                null,
                null,
                new Wire(10_000L * clients, 0, 170.0, 100L * clients, clients, clients, 0),
                null,
                null,
                new ServerCost(
                        "java -Xmx1g",
                        cores,
                        true,
                        0.01,
                        cpu,
                        5.0,
                        null,
                        residentBytes,
                        null,
                        null,
                        heapBytes,
                        0L,
                        1.0,
                        null,
                        null,
                        null,
                        null,
                        null),
                null,
                Stream.of(
                                new PhaseSpan("idle", 0, start, null),
                                new PhaseSpan("load", start, start + 10, null),
                                new PhaseSpan("drain", start + 10, start + 10 + drainSeconds, null),
                                new PhaseSpan("after", start + 10 + drainSeconds, start + 12 + drainSeconds, null))
                        .filter(span -> span.to() > span.from())
                        .toList(),
                series,
                null);
        ObjectNode fields = JsonMapper.shared().valueToTree(run);
        if (error != null) {
            fields.retain(
                    "id",
                    "scenario",
                    "transport",
                    "target",
                    "engine",
                    "clients",
                    "variant",
                    "repeat",
                    "settings",
                    "verdict");
            fields.put("error", error);
            List.of("reasons", "phases", "series").forEach(fields::putArray);
        }
        others.forEach((name, value) -> fields.set(name, JsonMapper.shared().valueToTree(value)));
        return JsonMapper.shared().treeToValue(fields, RunResult.class);
    }

    private Sample sample(double at, boolean loaded, Latency latency) {
        Latency shown = loaded ? latency : null;
        return new Sample(
                at,
                clients,
                loaded ? 100 : 0,
                loaded ? 1000.0 * clients : 0,
                0,
                shown == null ? null : shown.p50(),
                shown == null ? null : shown.p99(),
                loaded ? cpu : 0,
                residentBytes);
    }

    public static Histogram histogram(long count, double millis) {
        Histogram micros = new Histogram(3);
        micros.recordValueWithCount(Math.round(millis * 1000), count);
        return micros;
    }
}
