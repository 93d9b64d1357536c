package dev.pushbench.lab.worker;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.run.RunKeys;
import dev.pushbench.lab.run.ShardGroup;
import dev.pushbench.lab.run.ShardStep;
import dev.pushbench.lab.shard.Interim;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.shard.Published;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.targetfile.PortableTarget;
import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.workload.Slice;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The shards of one run, one on each worker. It holds nothing for each client. */
final class WorkerShards extends ShardGroup {
    /** Those who wait for a condition ask far more often than it is worth asking every worker. */
    private static final long FRESH_NANOS = 15_000_000;

    /** A server may give up on clients that have not read for so long, and what they then miss is not its loss. */
    private static final Duration STALL = Duration.ofSeconds(3);

    private static final int CLOCK_TRIPS = 200;
    private static final int CLOCK_TRIPS_UNMEASURED = 10;
    private static final Duration LEAST_REACH = Duration.ofMillis(200);

    private final WorkerPool pool;
    private final RunSpec spec;
    private final String run;
    private final Secrets secrets;
    private final boolean measured;
    private final List<TopologySummary> slices;
    private final TopologySummary topology;
    private volatile List<ClockOffset> clocks = List.of();
    private Request.@Nullable Standing standing;
    private long askedNanos;
    private boolean ended;

    WorkerShards(WorkerPool pool, RunSpec spec, Server server, String run, RunKeys keys, boolean measured) {
        this.pool = pool;
        this.spec = spec;
        this.run = run;
        this.secrets = server.target().secrets();
        this.measured = measured;
        PortableTarget target = PortableTarget.of(server.target(), server.variables());
        this.slices = pool.askEach(index -> new Request.Prepare(
                run, new Slice(index, pool.links.size()), spec.settings(), spec.repeat(), keys, target, measured));
        this.topology = slices.stream().reduce(TopologySummary::plus).orElseThrow();
    }

    @Override
    protected TopologySummary topology() {
        return topology;
    }

    @Override
    protected void letUsersIn() {
        pool.askAll(new Request.LetIn(run));
    }

    private synchronized Request.Standing standing(long mostAgeNanos) {
        if (standing == null || (!ended && System.nanoTime() - askedNanos >= mostAgeNanos)) {
            standing = watch(new Request.Status(run)).stream()
                    .reduce(Request.Standing::plus)
                    .orElseThrow();
            askedNanos = System.nanoTime();
        }
        return standing;
    }

    @Override
    protected Progress progress() {
        return standing(FRESH_NANOS).progress();
    }

    @Override
    protected Progress freshProgress() {
        return standing(0).progress();
    }

    @Override
    protected long cpuNanos() {
        return standing(Long.MAX_VALUE).cpuNanos();
    }

    @Override
    protected void collectGarbage() {
        pool.askAll(new Request.CollectGarbage(run));
    }

    @Override
    protected Interim interim() {
        return watch(new Request.SoFar(run)).stream().reduce(Interim::plus).orElseThrow();
    }

    @Override
    protected long awaitingProbe() {
        return standing(FRESH_NANOS).awaitingProbe();
    }

    @Override
    protected void probeWhereNeeded() {
        pool.askAll(new Request.Probe(run, standing(FRESH_NANOS).topicsToProbe()));
    }

    @Override
    protected void beforeLoad() {
        List<ClockOffset> measuredNow = measureClocks();
        // Two processes on one machine read the same clock, and any estimate would be worse than that.
        clocks = IntStream.range(0, measuredNow.size())
                .mapToObj(index -> pool.links.get(index).mayShareClock()
                                && measuredNow.get(index).mayBeZero()
                        ? ClockOffset.NONE
                        : measuredNow.get(index))
                .toList();
    }

    private List<ClockOffset> measureClocks() {
        return pool.withEach(link -> ClockOffset.measure(
                () -> link.ask(new Request.Now()).join(), measured ? CLOCK_TRIPS : CLOCK_TRIPS_UNMEASURED));
    }

    @Override
    protected Duration reachTime() {
        long halfTrip = clocks.stream().mapToLong(ClockOffset::boundNanos).max().orElse(0);
        return LEAST_REACH.plusNanos(20 * halfTrip);
    }

    @Override
    protected void beginLoad(long startNanos) {
        Instant timeOfDay = Instant.now().plusNanos(startNanos - System.nanoTime());
        pool.askEach(index -> new Request.Schedule(run, onWorker(index, startNanos), timeOfDay));
        pool.askEach(index -> new Request.Start(run, onWorker(index, startNanos)));
    }

    private long onWorker(int index, long nanoTime) {
        return nanoTime + clocks.get(index).nanos();
    }

    @Override
    protected long messagesDueBy(long nanoTime) {
        return pool.askEach(index -> new Request.DueBy(run, onWorker(index, nanoTime))).stream()
                .reduce(0L, Long::sum);
    }

    @Override
    protected Histogram recentLatency() {
        Histogram all = new Histogram(3);
        watch(new Request.RecentLatency(run)).forEach(recent -> all.add(recent.micros()));
        return all;
    }

    @Override
    protected Duration longestLatency() {
        return Duration.ofNanos(1000 * standing(FRESH_NANOS).longestMicros());
    }

    @Override
    protected boolean awaitsUnscheduled() {
        return standing(FRESH_NANOS).awaitsUnscheduled();
    }

    @Override
    protected boolean awaitsReplies() {
        return standing(FRESH_NANOS).awaitsReplies();
    }

    @Override
    protected void tell(ShardStep step) {
        pool.askAll(new Request.Take(run, step));
    }

    @Override
    protected Outcome audit() {
        List<ClockOffset> after = measureClocks();
        AtomicReference<Published> all = new AtomicReference<>(Published.NOTHING);
        pool.inTurn(new Request.Report(run), (own, index) -> all.accumulateAndGet(own, Published::plus));
        WorkerAudits audits = new WorkerAudits();
        pool.inTurn(
                new Request.Settle(run, requireNonNull(all.get())),
                (settled, index) -> audits.add(
                        pool.links.get(index).name(),
                        slices.get(index).clientsAtOnce(),
                        clocks.get(index).errorUntil(after.get(index)),
                        settled));
        return audits.outcome(!spec.isMix(), secrets::hide);
    }

    @Override
    protected Optional<String> stall() {
        List<Duration> stalls = pool.askAll(new Request.LongestStall(run));
        Duration longest = Collections.max(stalls);
        return longest.compareTo(STALL) < 0
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "worker %s stalled for %,.1f s",
                        pool.links.get(stalls.indexOf(longest)).name(),
                        longest.toMillis() / 1e3));
    }

    @Override
    protected void requireWhole() {
        pool.requireWhole();
    }

    @Override
    protected boolean hasLostAWorker() {
        return pool.hasLostOne();
    }

    @Override
    protected List<WorkerResult> workers() {
        return IntStream.range(0, slices.size())
                .mapToObj(index -> new WorkerResult(
                        pool.links.get(index).name(),
                        slices.get(index).clientsAtOnce(),
                        null,
                        null,
                        null,
                        null,
                        pool.loss()
                                .filter(loss -> loss.worker().equals(pool.links.get(index)))
                                .map(WorkerPool.Loss::cause)
                                .orElse(null)))
                .toList();
    }

    @Override
    protected String hide(String text) {
        return secrets.hide(text);
    }

    @Override
    protected synchronized void end() {
        ended = true;
        try {
            pool.askAll(new Request.End(run));
        } catch (LabException oneIsLost) {
            pool.links.forEach(link -> link.ask(new Request.End(run)));
        }
    }

    /** For what other threads ask. A worker that is asked about a run that has ended would count as lost. */
    private synchronized <A> List<A> watch(Request<A> request) {
        if (ended) {
            throw new LabException("the run has ended");
        }
        return pool.askAll(request);
    }
}
