package dev.pushbench.lab.run;

import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.shard.GroupAudit;
import dev.pushbench.lab.workload.TopologySummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds each group of a run to its objective, on each of its transports. */
final class GroupResults {
    private final RunSpec run;
    private final TopologySummary topology;
    private final VerdictEvaluator.Evidence whole;
    private final PathWatch path;
    private final List<GroupResult> results = new ArrayList<>();
    private final List<VerdictEvaluator.Ruling> rulings = new ArrayList<>();

    GroupResults(
            RunSpec run,
            TopologySummary topology,
            List<GroupAudit> audits,
            VerdictEvaluator.Evidence whole,
            PathWatch path) {
        this.run = run;
        this.topology = topology;
        this.whole = whole;
        this.path = path;
        List<GroupSpec> groups = run.groups();
        for (int part = 0; part < groups.size(); part++) {
            add(part, groups.get(part), audits);
        }
    }

    List<GroupResult> results() {
        return List.copyOf(results);
    }

    VerdictEvaluator.Ruling ruling() {
        return VerdictEvaluator.rule(run.settings().objective(), whole, rulings);
    }

    private void add(int part, GroupSpec group, List<GroupAudit> audits) {
        List<GroupAudit> own =
                audits.stream().filter(audit -> audit.part() == part).toList();
        // A backend's transport need not be one of the clients'.
        Publishes publishes = own.stream().map(GroupAudit::publishes).reduce(Publishes.NONE, Publishes::plus);
        List<RunSpec> transports = group.spec().perTransport();
        List<GroupResult> judged = new ArrayList<>();
        for (RunSpec onOne : transports) {
            String transport = onOne.transportName();
            String name = name(run, part, transport);
            own.stream()
                    .filter(audit -> audit.transport().equals(transport)
                            && topology.clients(part, transport).all() > 0)
                    .forEach(audit -> judged.add(judge(name, onOne, audit, publishes)));
        }
        if (!run.isMix() || transports.size() == 1) {
            results.addAll(judged);
        } else if (!judged.isEmpty()) {
            results.add(together(group, own.stream().reduce(GroupAudit::plus).orElseThrow(), judged));
        }
    }

    /** Of those of a group that are on one transport. */
    static String name(RunSpec run, int part, String transport) {
        if (!run.isMix()) {
            return transport;
        }
        GroupSpec group = run.groups().get(part);
        return group.spec().perTransport().size() == 1 ? group.name() : group.name() + " on " + transport;
    }

    /** Of the plan's limits a group takes only the one that ranks. The others are for the run as a whole. */
    private Objective objective(RunSpec group) {
        Objective objective = group.settings().objective();
        boolean inherited =
                group.settings().text(Setting.OBJECTIVE).equals(run.settings().text(Setting.OBJECTIVE));
        return inherited ? objective.withLatency(objective.statistic(), objective.limitMs()) : objective;
    }

    private GroupResult judge(String name, RunSpec group, GroupAudit audit, Publishes publishes) {
        Objective objective = objective(group);
        VerdictEvaluator.Evidence evidence = new VerdictEvaluator.Evidence(
                audit.delivery(),
                List.of(),
                List.of(),
                whole.serverEnded(),
                whole.endedInSilence(),
                audit.latency().micros(),
                path.netLatency(audit.netLatency()).micros(),
                List.of(),
                whole.pollWait(),
                whole.clockErrorMs());
        List<VerdictEvaluator.Ruling> byLimit = objective.eachLatency().stream()
                .map(one -> VerdictEvaluator.rule(one, evidence))
                .toList();
        Verdict verdict = Verdict.worst(byLimit.stream().map(VerdictEvaluator.Ruling::verdict));
        List<String> reasons = byLimit.stream()
                .flatMap(ruling -> ruling.reasons().stream())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        List<Doubt> doubts = byLimit.stream()
                .flatMap(ruling -> ruling.doubts().stream())
                .distinct()
                .toList();
        rulings.add(new VerdictEvaluator.Ruling(
                verdict,
                reasons.stream().map(reason -> name + ": " + reason).toList(),
                byLimit.stream().anyMatch(VerdictEvaluator.Ruling::stressed),
                doubts));
        // The run says this itself, for all groups together and with the cause.
        if (publishes.accepted() < publishes.scheduled()) {
            reasons.add(String.format(
                    Locale.ROOT, "%,d publishes were not accepted", publishes.scheduled() - publishes.accepted()));
            verdict = verdict == Verdict.PASS ? Verdict.FAIL : verdict;
        }
        TopologySummary.Clients clients = topology.clients(audit.part(), audit.transport());
        return new GroupResult(
                name,
                group.scenarioName(),
                audit.transport(),
                clients.all() - clients.joined(),
                clients.joined(),
                objective,
                verdict,
                List.copyOf(reasons),
                audit.delivery(),
                audit.latency().latency(),
                doubts.isEmpty() ? null : doubts,
                null);
    }

    private GroupResult together(GroupSpec group, GroupAudit audit, List<GroupResult> transports) {
        List<Doubt> doubts = transports.stream()
                .flatMap(one -> Stream.ofNullable(one.doubts()))
                .flatMap(List::stream)
                .distinct()
                .toList();
        return new GroupResult(
                group.name(),
                group.spec().scenarioName(),
                group.spec().transportName(),
                group.spec().clients(),
                transports.stream().mapToInt(GroupResult::joined).sum(),
                objective(group.spec()),
                Verdict.worst(transports.stream().map(GroupResult::verdict)),
                transports.stream()
                        .flatMap(one -> one.reasons().stream().map(reason -> one.transport() + ": " + reason))
                        .toList(),
                audit.delivery(),
                audit.latency().latency(),
                doubts.isEmpty() ? null : doubts,
                transports);
    }
}
