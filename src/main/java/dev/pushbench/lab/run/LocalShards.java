package dev.pushbench.lab.run;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.TokenPace;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.shard.Interim;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.shard.Published;
import dev.pushbench.lab.shard.Shard;
import dev.pushbench.lab.shard.ShardResult;
import dev.pushbench.lab.source.TokenScript;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Topology;
import dev.pushbench.lab.workload.TopologySummary;
import dev.pushbench.rtc.Reliability;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Shards in this process, whose users a driver takes through their steps. */
final class LocalShards extends ShardGroup {
    private final List<Shard> shards;
    private final TopologySummary topology;
    private final int threads;
    private final boolean measured;
    private final Map<String, List<Member>> byGroup = new LinkedHashMap<>();
    private final Map<String, Group.Arrivals> arrivals = new LinkedHashMap<>();
    private final Set<String> clientGroups = new HashSet<>();
    private @Nullable TokenScript script;
    private long heapBefore;

    LocalShards(List<Topology> slices, List<Shard> shards, Loops loops, boolean measured) {
        this.shards = shards;
        this.topology = slices.stream()
                .map(Topology::summary)
                .reduce(TopologySummary::plus)
                .orElseThrow();
        this.threads = loops.all().size();
        this.measured = measured;
    }

    static LocalShards of(
            List<Topology> slices,
            Site site,
            List<Shard.Part> parts,
            RunSpec spec,
            Server server,
            Loops loops,
            Observer observer,
            boolean measured) {
        // Also before a rehearsal of the load, whose clients may still be there when the measured run begins.
        long heapBefore = spec.clients() >= Heap.FEWEST_CLIENTS ? OwnProcess.heapBetweenRuns() : 0;
        TokenPace pace = TokenPace.of(spec.settings());
        TokenScript script = server.source() == null
                ? null
                : server.source().serve(parts.get(0).payloads(), pace.tokens(), pace.perSecond());
        List<Shard> shards = new ArrayList<>();
        for (Topology slice : slices) {
            shards.add(new Shard(
                    slice, shards.isEmpty() ? site : site.forAnotherShard(), parts, script, loops, observer.listener));
        }
        LocalShards group = new LocalShards(slices, shards, loops, measured);
        group.script = script;
        group.heapBefore = heapBefore;
        for (int index = 0; index < slices.size(); index++) {
            group.addMembers(
                    slices.get(index), shards.get(index), spec.settings().channel());
        }
        return group;
    }

    private void addMembers(Topology slice, Shard shard, Reliability channel) {
        for (Group group : slice.groups()) {
            List<Member> members = byGroup.computeIfAbsent(group.name(), unused -> new ArrayList<>());
            group.participants()
                    .forEach(one -> members.add(new Member(
                            shard.user(one.number()).orElseThrow(),
                            Objective.FLAWLESS.over(one.transport().promise(channel)))));
            arrivals.put(group.name(), group.arrivals());
            if (group.role() == Group.Role.CLIENT) {
                clientGroups.add(group.name());
            }
        }
    }

    @Override
    protected TopologySummary topology() {
        return topology;
    }

    @Override
    protected List<Member> members(String group) {
        return Collections.unmodifiableList(requireNonNull(byGroup.get(group)));
    }

    @Override
    protected List<Member> members(boolean clients) {
        return byGroup.keySet().stream()
                .filter(group -> clientGroups.contains(group) == clients)
                .flatMap(group -> members(group).stream())
                .toList();
    }

    @Override
    protected Map<String, Group.Arrivals> arrivals() {
        return arrivals;
    }

    @Override
    protected Progress progress() {
        return merged(Shard::progress, Progress::plus);
    }

    @Override
    protected long cpuNanos() {
        return OwnProcess.cpuNanos();
    }

    @Override
    protected void collectGarbage() {
        OwnProcess.collectGarbage();
    }

    @Override
    protected Interim interim() {
        return merged(Shard::interim, Interim::plus);
    }

    @Override
    protected long awaitingProbe() {
        return merged(Shard::awaitingProbe, Long::sum);
    }

    @Override
    protected void probeWhereNeeded() {
        Set<Integer> topics = shards.stream()
                .flatMap(shard -> shard.sharedTopicsToProbe().stream())
                .collect(Collectors.toSet());
        shards.forEach(shard -> shard.probe(topics));
    }

    @Override
    protected void beginLoad(long startNanos) {
        shards.forEach(shard -> shard.scheduleLoad(startNanos));
        shards.forEach(shard -> shard.startLoad(startNanos));
    }

    @Override
    protected long messagesDueBy(long nanoTime) {
        return merged(shard -> shard.messagesDueBy(nanoTime), Long::sum);
    }

    @Override
    protected Histogram recentLatency() {
        return merged(Shard::recentLatency, (sum, more) -> {
            sum.add(more);
            return sum;
        });
    }

    @Override
    protected Duration longestLatency() {
        return merged(Shard::longestLatency, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    @Override
    protected boolean awaitsUnscheduled() {
        return shards.stream().anyMatch(Shard::awaitsUnscheduled);
    }

    @Override
    protected boolean awaitsReplies() {
        return shards.stream().anyMatch(Shard::awaitsReplies);
    }

    @Override
    protected void tell(ShardStep step) {
        shards.forEach(step::take);
    }

    @Override
    protected Outcome audit() {
        Heap heap = new Heap(heapBefore, measured ? OwnProcess.collectGarbage() : 0);
        Published all = merged(Shard::published, Published::plus);
        return new Outcome(
                merged(shard -> shard.settle(all), ShardResult::plus), threads, heap, List.of(), 0, this::hide);
    }

    @Override
    protected void end() {
        shards.forEach(Shard::end);
        Optional.ofNullable(script).ifPresent(TokenScript::close);
    }

    private <T> T merged(Function<Shard, T> part, BinaryOperator<T> plus) {
        return shards.stream().map(part).reduce(plus).orElseThrow();
    }
}
