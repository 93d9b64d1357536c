package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One run. Runs compare on equal terms when their scenario, variant and clients are the same.
 *
 * @param id unique in a result, and the same in every result of the same plan
 * @param variant the swept settings other than clients and contender, such as {@code size=30B}; empty if none
 * @param repeat counts from 1
 * @param settings all of the run's settings, by their key in a plan file
 * @param reasons why the verdict is not a pass
 * @param error what kept the run from being measured; its figures are then absent
 * @param stressed whether the backlog grew or the latency objective was missed
 * @param deliveriesPerSecond arrivals within the load phase, over its length; for short polls, within its steady part
 * @param answerMs from a message's scheduled time until its answer is back, where subscribers answer
 * @param vitals absent unless the plan asked for them
 * @param doubts absent if there are none
 * @param faults absent if the audit found none
 * @param spreadMs for a server's own events, from the first arrival of each anywhere until each arrival
 * @param before absent if the target has no such steps
 * @param firstTokenMs for streamed replies, from a request's scheduled time until its first token
 * @param tokenGapMs from one token of a reply to the next
 * @param groups those of a mix, or else the transports of a transport mix; absent for other runs
 * @param workers absent if one process made the load
 */
public record RunResult(
        String id,
        String scenario,
        String transport,
        String target,
        @Nullable String engine,
        int clients,
        String variant,
        int repeat,
        Map<String, String> settings,
        Verdict verdict,
        List<String> reasons,
        @Nullable String error,
        @Nullable Boolean stressed,
        @Nullable Delivery delivery,
        @Nullable Publishes publishes,
        @Nullable Double deliveriesPerSecond,
        @Nullable Latency latencyMs,
        @Nullable Latency answerMs,
        @Nullable Latency connectMs,
        @Nullable Handshakes handshakes,
        @Nullable Latency idlePingMs,
        @Nullable Latency loadPingMs,
        @Nullable Wire wire,
        @Nullable Recovery recovery,
        @Nullable Hardship hardship,
        @Nullable ServerCost server,
        @Nullable GeneratorLoad generator,
        List<PhaseSpan> phases,
        List<Sample> series,
        @Nullable List<Vitals> vitals,
        @Nullable List<Doubt> doubts,
        @Nullable Faults faults,
        @Nullable Latency spreadMs,
        @Nullable FeedSummary feed,
        @Nullable List<StepTime> before,
        @Nullable Latency firstTokenMs,
        @Nullable Latency tokenGapMs,
        @Nullable Streams streams,
        @Nullable List<GroupResult> groups,
        @Nullable List<WorkerResult> workers) {

    /** The scenario of a user's own Gatling simulation. */
    public static final String SIMULATION = "simulation";

    /** A run with none of the fields that follow {@code vitals}. */
    public RunResult(
            String id,
            String scenario,
            String transport,
            String target,
            @Nullable String engine,
            int clients,
            String variant,
            int repeat,
            Map<String, String> settings,
            Verdict verdict,
            List<String> reasons,
            @Nullable String error,
            @Nullable Boolean stressed,
            @Nullable Delivery delivery,
            @Nullable Publishes publishes,
            @Nullable Double deliveriesPerSecond,
            @Nullable Latency latencyMs,
            @Nullable Latency answerMs,
            @Nullable Latency connectMs,
            @Nullable Handshakes handshakes,
            @Nullable Latency idlePingMs,
            @Nullable Latency loadPingMs,
            @Nullable Wire wire,
            @Nullable Recovery recovery,
            @Nullable Hardship hardship,
            @Nullable ServerCost server,
            @Nullable GeneratorLoad generator,
            List<PhaseSpan> phases,
            List<Sample> series,
            @Nullable List<Vitals> vitals) {
        this(
                id,
                scenario,
                transport,
                target,
                engine,
                clients,
                variant,
                repeat,
                settings,
                verdict,
                reasons,
                error,
                stressed,
                delivery,
                publishes,
                deliveriesPerSecond,
                latencyMs,
                answerMs,
                connectMs,
                handshakes,
                idlePingMs,
                loadPingMs,
                wire,
                recovery,
                hardship,
                server,
                generator,
                phases,
                series,
                vitals,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    /** The same figures, judged again. */
    @API(status = INTERNAL)
    public RunResult withVerdict(Verdict verdict, List<String> reasons, boolean stressed) {
        return new RunResult(
                id,
                scenario,
                transport,
                target,
                engine,
                clients,
                variant,
                repeat,
                settings,
                verdict,
                reasons,
                error,
                stressed,
                delivery,
                publishes,
                deliveriesPerSecond,
                latencyMs,
                answerMs,
                connectMs,
                handshakes,
                idlePingMs,
                loadPingMs,
                wire,
                recovery,
                hardship,
                server,
                generator,
                phases,
                series,
                vitals,
                doubts,
                faults,
                spreadMs,
                feed,
                before,
                firstTokenMs,
                tokenGapMs,
                streams,
                groups,
                workers);
    }

    /** Whether its latencies are only upper bounds of the server's. */
    @JsonIgnore
    public boolean isDoubted() {
        return verdict == Verdict.INVALID || (doubts != null && !doubts.isEmpty());
    }

    public boolean has(Doubt doubt) {
        return doubts != null && doubts.contains(doubt);
    }

    /** Whether a worker left in the middle of it, so that a resumed plan makes it again. */
    public boolean lostAWorker() {
        return workers != null && workers.stream().anyMatch(worker -> worker.lost() != null);
    }

    /** Those that {@code delivery} and {@code latencyMs} leave out. */
    public List<BadClients> badClients() {
        return hardship == null ? List.of() : hardship.badClients();
    }

    /** Those that were each held to an objective: its groups, or their transports where they have several. */
    public List<GroupResult> judgedGroups() {
        return groups == null
                ? List.of()
                : groups.stream().flatMap(group -> group.judged().stream()).toList();
    }

    /** Of the groups that failed, the one that missed its objective by the most. */
    public Optional<String> weakestGroup() {
        return judgedGroups().stream()
                .filter(group -> group.verdict() == Verdict.FAIL && group.strain() > 1)
                .max(Comparator.comparingDouble(GroupResult::strain))
                .map(GroupResult::name);
    }

    public Contender contender() {
        return new Contender(target, engine, transport);
    }

    /** Empty if the run did not get that far. */
    public Optional<PhaseSpan> phase(String name) {
        return phases.stream().filter(span -> span.phase().equals(name)).findFirst();
    }

    /** How long a phase took; 0 if there was none. */
    public double seconds(String phase) {
        return phase(phase).map(span -> span.to() - span.from()).orElse(0.0);
    }
}
