package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.source.TokenScript;
import dev.pushbench.lab.workload.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The virtual users of one slice of a topology. The audit has two rounds, since a publisher and its audience may be in
 * different shards: all report what was {@link #published}, and then each {@link #settle}s against the union.
 */
@API(status = INTERNAL)
public final class Shard {
    final RunState state = new RunState();
    final Statistics statistics;
    private final ChannelOverhead channelOverhead;
    final Site site;
    final Loops loops;
    private final Collection<LocalTopic> topics;
    private final Map<Integer, VirtualUser> users;
    private final @Nullable LocalFeed feed;
    private final Duration load;

    /**
     * What sets one group of a mix apart for its users. Any other run has one.
     *
     * @param reportedApart whether its clients are also audited by themselves, for each transport
     * @param leadIn the first part of the load, whose messages are not timed
     */
    public record Part(ClientOptions options, Payloads payloads, boolean reportedApart, Duration leadIn) {}

    /** For a run with no groups. */
    public Shard(
            Topology slice,
            Site site,
            Payloads payloads,
            @Nullable TokenScript script,
            Loops loops,
            EventListener listener) {
        this(slice, site, List.of(new Part(site.options(), payloads, false, Duration.ZERO)), script, loops, listener);
    }

    /**
     * All shards of a run need equal parts, and sites with the same topic names. The script is that of the lab's source,
     * if the run has one.
     */
    public Shard(
            Topology slice,
            Site site,
            List<Part> parts,
            @Nullable TokenScript script,
            Loops loops,
            EventListener listener) {
        this.site = site;
        this.loops = loops;
        this.statistics = new Statistics(state, listener, script);
        this.channelOverhead = new ChannelOverhead(statistics.traffic);
        UserFactory factory = new UserFactory(slice, site, parts, state, statistics);
        this.users = factory.create(loops);
        this.topics = factory.topics();
        this.feed = factory.feed();
        this.load = slice.load();
    }

    /** Empty if the participant with that number is in another shard. */
    public Optional<VirtualUser> user(int number) {
        return Optional.ofNullable(users.get(number));
    }

    /** Cheap enough to ask many times a second. */
    public Progress progress() {
        return statistics.progress();
    }

    /** For those who watch the run. It copies a histogram, so ask about once a second. */
    public Interim interim() {
        return new Interim(
                statistics.clientsPresent.sum(),
                statistics.runningFaults.counts(),
                Times.of(statistics.messages.latency.total(), 0),
                statistics.groups.values().stream()
                        .flatMap(group -> group.interim().stream())
                        .toList());
    }

    /** The subscribers that must see a probe before the load, and have not. */
    public long awaitingProbe() {
        return topics.stream().mapToLong(LocalTopic::awaitingProbe).sum();
    }

    /** Of their topics, those whose first publisher may be in another shard. */
    public Set<Integer> sharedTopicsToProbe() {
        return topics.stream()
                .filter(topic -> topic.isShared && topic.awaitingProbe() > 0)
                .map(LocalTopic::number)
                .collect(Collectors.toSet());
    }

    /** Sends a probe on each topic whose first publisher is here, if it is among these or a subscriber here needs one. */
    public void probe(Set<Integer> shared) {
        topics.stream()
                .filter(topic -> shared.contains(topic.number()) || topic.awaitingProbe() > 0)
                .forEach(LocalTopic::probe);
    }

    /** Has its faults carry this time of day, which it is at that moment. */
    public void setClock(Instant time, long nanoTime) {
        statistics.faults.setClock(time, nanoTime);
    }

    /** How many of its publishers' messages have fallen due by that time. Only once the load is scheduled. */
    public long messagesDueBy(long nanoTime) {
        return Stream.of(statistics.messages, statistics.answers)
                .flatMap(cohort -> cohort.publishers.stream())
                .mapToLong(publisher -> publisher.schedule.dueBy(nanoTime))
                .sum();
    }

    /** Blocks. */
    public void readOverheadBeforeLoad() {
        channelOverhead.beforeLoad();
    }

    /** Blocks. The last call stands. */
    public void readOverheadAfterDrain() {
        channelOverhead.afterDrain();
    }

    /** Every shard must know when messages are due before any shard starts. */
    public void scheduleLoad(long startNanos) {
        topics.forEach(topic -> topic.scheduleFrom(startNanos));
        if (feed != null) {
            feed.scheduleLoad(startNanos, load);
        }
    }

    public void startLoad(long startNanos) {
        statistics.loopLag.start(loops.all());
        state.loadStart.complete(startNanos);
    }

    /** The latencies since the last call, in microseconds. */
    public Histogram recentLatency() {
        return statistics.messages.latency.takeRecent();
    }

    public Duration longestLatency() {
        long micros = Math.max(
                statistics.messages.latency.total().getMaxValue(),
                statistics.messages.leadInLatency.total().getMaxValue());
        return Duration.ofNanos(micros * 1000);
    }

    /** The longest that its clients have waited for their event loop, since the first of them came. */
    public Duration longestStall() {
        return statistics.loopLag.longest();
    }

    /** For work that pauses the whole process on purpose, and so is no stall. */
    public void pausedBy(Runnable work) {
        statistics.loopLag.excused = true;
        work.run();
        // The first only wakes a loop, whose overdue timers come after it.
        catchUp();
        catchUp();
        statistics.loopLag.excused = false;
    }

    /** Whether more is to come of which the topology could not say how much it would be. Only after the load. */
    public boolean awaitsUnscheduled() {
        return (feed != null && !feed.isComplete()) || statistics.stillOwed.sum() > 0;
    }

    /** Whether a streamed reply has yet to end, or to be asked for. */
    public boolean awaitsReplies() {
        return statistics.streams.awaitsReplies();
    }

    /** Returns once the clients have run the tasks given to them so far. */
    public void catchUp() {
        loops.catchUp();
    }

    /** Nothing more is sent, and what is missing stays lost. */
    public void endDrain() {
        state.drained = true;
    }

    /** No ledger or log changes after this. */
    public void seal() {
        state.drained = true;
        state.sealed = true;
        catchUp();
    }

    /** On the topics that it shares, what its publishers know of their messages and its subscribers of anyone's. Only once it is sealed. */
    public Published published() {
        return published(true);
    }

    private Published published(boolean shared) {
        Map<Integer, PublishOutcome> outcomes = new HashMap<>();
        topics.stream().filter(topic -> topic.isShared == shared).forEach(topic -> topic.report(outcomes));
        Map<Integer, Times> lateness = new HashMap<>();
        if (shared) {
            statistics.sharedLateness.forEach((part, log) -> lateness.put(part, Times.of(log.total(), 0)));
        }
        return new Published(outcomes, lateness);
    }

    /** Of that part's publishers in other shards. */
    private Histogram othersLateness(Published shared, int part) {
        Histogram micros =
                shared.lateness().getOrDefault(part, new Times(null, 0)).micros();
        Optional.ofNullable(statistics.sharedLateness.get(part)).ifPresent(own -> micros.subtract(own.total()));
        return micros;
    }

    /** Takes the union of what all shards say was published. */
    public ShardResult settle(Published shared) {
        Published all = published(false).plus(shared);
        users.values().forEach(VirtualUser::limitToPresence);
        topics.forEach(topic -> topic.settle(all));
        FeedResult heard = feed == null
                ? null
                : feed.settle(statistics.messages.latency.total().getTotalCount());
        StreamResult streamed = statistics.streams.settle();
        state.settled = true;
        Map<Misbehaviour, Audit> misbehaving = new EnumMap<>(Misbehaviour.class);
        statistics.misbehaving.forEach((kind, cohort) -> misbehaving.put(kind, cohort.audit(all)));
        List<GroupAudit> groups = statistics.groups.values().stream()
                .map(group -> group.audit(all, othersLateness(shared, group.part)))
                .toList();
        Times netLatency = groups.stream()
                .map(GroupAudit::netLatency)
                .reduce(Times::plus)
                .orElseGet(() -> Times.of(statistics.netLatency.total(othersLateness(shared, 0)), 0));
        Progress totals = progress();
        Map<String, Times> steps = new LinkedHashMap<>();
        site.steps().entries().forEach(step -> steps.put(step.name(), Times.of(step.micros(), step.failed())));
        return new ShardResult(
                totals,
                statistics.messages.audit(all),
                statistics.answers.audit(all),
                misbehaving,
                statistics.faults.tally(),
                new ShardResult.Connecting(
                        Times.of(
                                statistics.connectTime.total(),
                                totals.connectFailures().count()),
                        Times.of(site.handshakes().tlsMicros(), 0),
                        Times.of(statistics.recoveries.micros(), totals.breaks().stillAway()),
                        site.handshakes().negotiated(),
                        steps),
                new ShardResult.Generator(
                        Times.of(statistics.lateness.total(), 0),
                        Times.of(statistics.loopLag.micros(), 0),
                        netLatency,
                        Times.of(statistics.netConnectTime.total(), 0),
                        site.memoryShortage().orElse(null)),
                channelOverhead.total(),
                heard,
                streamed,
                groups,
                statistics.remote.total());
    }

    /** Lets the users go, whether or not the run came to its audit. */
    public void end() {
        state.loadStart.completeExceptionally(new LabException("the run was given up"));
        state.ended.complete(null);
    }
}
