package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.ScenarioTraits;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.plan.TokenPace;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.plan.Wiring;
import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.TargetInfo;
import dev.pushbench.lab.target.SetUp;
import dev.pushbench.lab.targetfile.Deployment;
import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.StreamRoute;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.TargetLocator;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The target files of a plan. pushbench's own server needs none. */
final class TargetRegistry {
    private final Map<String, Target> targets = new LinkedHashMap<>();

    TargetRegistry(Plan plan) {
        plan.cells().stream()
                .map(cell -> cell.settings().text(Setting.TARGETS))
                .filter(written -> !written.equals(TargetNames.OWN))
                .forEach(written -> targets.computeIfAbsent(written, TargetLocator::find));
    }

    /** For plans that have only this target, under that name. */
    TargetRegistry(String written, Target target) {
        targets.put(written, target);
    }

    /** The plan without the targets whose runtime this machine lacks, each of which gets its hint. */
    Plan withoutMissingRuntimes(Plan plan, Consumer<String> notices) {
        Set<String> missing = new HashSet<>();
        targets.forEach((written, target) -> {
            try {
                SetUp.runtime(target);
            } catch (LabException e) {
                missing.add(written);
                notices.accept("Left out: " + e.getMessage());
            }
        });
        targets.keySet().removeAll(missing);
        List<RunSpec> rest = plan.cells().stream()
                .filter(cell -> !missing.contains(cell.settings().text(Setting.TARGETS)))
                .toList();
        return new Plan(plan.name(), plan.quick(), plan.settings(), rest, plan.study(), List.of(), List.of());
    }

    Collection<Target> all() {
        return targets.values();
    }

    Optional<Target> of(RunSpec spec) {
        return Optional.ofNullable(targets.get(spec.settings().text(Setting.TARGETS)));
    }

    /** Whether the lab starts the run's server. */
    boolean starts(RunSpec spec) {
        return of(spec).map(target -> target.deployment().starts())
                .orElse(!spec.settings().has(Setting.URL));
    }

    /** The plan without the runs that a target or a transport cannot take, and with what the targets say of themselves. */
    Plan fit(Plan plan) {
        List<RunSpec> possible = plan.cells().stream().filter(this::isPossible).toList();
        if (possible.isEmpty()) {
            throw new LabException(
                    "there is nothing to run: " + obstacle(plan.cells().get(0)).orElseThrow());
        }
        requireOneKindOfModel(possible);
        requireOwnServersForLoss(possible);
        possible.forEach(run ->
                RouteRules.check(run, of(run).map(Target::protocol).orElseGet(() -> TargetFile.ownProtocol(true))));
        List<Absence> absences = plan.cells().stream()
                .filter(cell -> !isPossible(cell))
                .map(cell -> new Absence(
                        cell.scenarioName(),
                        cell.variant(),
                        cell.target(),
                        cell.settings().find(Setting.ENGINES).orElse(null),
                        cell.transportName()))
                .distinct()
                .toList();
        List<TargetInfo> infos = targets.entrySet().stream()
                .map(target -> describe(TargetNames.nameOf(target.getKey()), target.getValue()))
                .toList();
        return new Plan(plan.name(), plan.quick(), plan.settings(), possible, plan.study(), infos, absences);
    }

    private static Optional<String> engineLack(String engine, RunSpec spec) {
        TransportTraits transport = spec.transportTraits();
        boolean servlet = engine.equals("servlet");
        if (!TargetFile.ownProtocol(servlet).offers(transport)) {
            return Optional.of("the " + engine + " engine has no '" + transport.name() + "'"
                    + (TargetFile.ownProtocol(true).offers(transport) ? "; set engines to servlet" : ""));
        }
        if (!transport.runsOn(engine)) {
            return Optional.of("the " + engine + " engine has no '" + transport.name() + "'; choose another engine");
        }
        if (!servlet) {
            return Optional.empty();
        }
        Wiring wiring = spec.wiring();
        return Boolean.TRUE.equals(wiring.tls()) || wiring.http2() || wiring.compresses()
                ? Optional.of("the servlet engine has no tls, http2 or compression; choose another engine")
                : Optional.empty();
    }

    private boolean isPossible(RunSpec spec) {
        return obstacle(spec).isEmpty();
    }

    /** Where a run has several transports, http2 and compression are for those that can use them. */
    private Optional<String> obstacle(RunSpec spec) {
        List<RunSpec> all = spec.perTransport();
        Wiring wiring = spec.wiring();
        return Stream.of(
                        new Wiring(null, wiring.http2(), Wiring.Compression.OFF),
                        new Wiring(null, false, wiring.compression()))
                .filter(asked -> all.stream()
                        .allMatch(one -> asked.misfit(one.transportTraits()).isPresent()))
                .flatMap(asked -> asked.misfit(spec.transportTraits()).stream())
                .findFirst()
                .or(() -> all.stream()
                        .flatMap(one -> obstacleOnOneTransport(one).stream())
                        .findFirst());
    }

    private Optional<String> obstacleOnOneTransport(RunSpec spec) {
        if (spec.scenarioTraits().carrier() == ScenarioTraits.Carrier.FEED && of(spec).isEmpty()) {
            return Optional.of(
                    "pushbench's server sends nothing by itself; name a target file that describes your feed");
        }
        if (asksForReplies(spec) && of(spec).isEmpty()) {
            return Optional.of("pushbench's server streams no replies; name a target file that has a 'stream'");
        }
        return new Wiring(spec.wiring().tls(), false, Wiring.Compression.OFF)
                .misfit(spec.transportTraits())
                .or(() -> spec.settings().find(Setting.ENGINES).flatMap(engine -> engineLack(engine, spec)))
                .or(() -> of(spec).flatMap(target -> lack(target, spec)).map(lack -> "target " + spec.target() + lack));
    }

    private static Optional<String> lack(Target target, RunSpec spec) {
        Boolean tls = spec.wiring().tls();
        if (tls != null && tls != target.isEncrypted()) {
            return Optional.of(tls ? " has no https url" : " has only an https url");
        }
        if (spec.scenarioTraits().carrier() == ScenarioTraits.Carrier.ECHO_ROUTE) {
            return target.protocol().echoes(spec.transportTraits())
                    ? Optional.empty()
                    : Optional.of(" has no 'echo' for " + spec.transportTraits().name());
        }
        Protocol protocol = target.protocol();
        StreamRoute stream = protocol.stream();
        if (asksForReplies(spec)) {
            return stream == null ? Optional.of(" has no 'stream'") : lackForTokens(stream, spec);
        }
        TransportTraits transport = spec.transportTraits();
        if (!protocol.offers(transport)) {
            return Optional.of(" has no '" + transport.name() + "'"
                    + (stream == null ? "" : "; its 'stream' needs --scenario stream"));
        }
        if (spec.scenarioTraits().carrier() != ScenarioTraits.Carrier.FEED) {
            return protocol.publishes()
                    ? Optional.empty()
                    : Optional.of(
                            " has no 'publish'; say there how a message gets to the server, or use --scenario listen");
        }
        // Two clients get the same events in different replies, so whole replies cannot be compared.
        Events events = requireNonNullElse(protocol.events(), Events.PLAIN);
        return transport.can(Capability.POLLING) && events.each() == null && events.sequence() == null
                ? Optional.of(" needs 'sequence' or 'each' under 'events' for " + transport.name()
                        + ", whose replies hold several")
                : Optional.empty();
    }

    private static boolean asksForReplies(RunSpec spec) {
        return spec.scenarioTraits().carrier() == ScenarioTraits.Carrier.REPLIES;
    }

    /** Latency is a token's delay for the one kind and the time to the first token for the other, so no ranking could hold both. */
    private void requireOneKindOfModel(List<RunSpec> runs) {
        Map<Boolean, String> bySource = new HashMap<>();
        runs.stream()
                .filter(TargetRegistry::asksForReplies)
                .forEach(run -> of(run).map(target -> target.protocol().stream())
                        .ifPresent(stream -> bySource.putIfAbsent(stream.source() != null, run.target())));
        if (bySource.size() > 1) {
            throw new LabException(
                    "target " + bySource.get(true) + " streams from the lab's source and target " + bySource.get(false)
                            + " from a model of its own, so their figures cannot be compared; make a plan for each");
        }
    }

    /** One run with packet loss puts the whole plan in a network that reaches nothing outside it. */
    private void requireOwnServersForLoss(List<RunSpec> runs) {
        if (!PacketLoss.isInAny(runs)) {
            return;
        }
        for (RunSpec run : runs) {
            if (!starts(run)) {
                throw new LabException(run.title()
                        + ": packet loss happens in a network namespace, so the lab must start the server there; "
                        + (of(run).isPresent() ? "give its target file a 'command'" : "leave out url"));
            }
        }
    }

    private static Optional<String> lackForTokens(StreamRoute stream, RunSpec spec) {
        if (stream.source() != null) {
            if (spec.settings().has(Setting.WORKERS)) {
                throw new LabException(
                        "target " + spec.target()
                                + " streams from the lab's source, whose tokens cannot be audited by workers; leave out workers");
            }
            TokenPace.of(spec.settings()).check(spec);
        } else if (TokenPace.isSet(spec.settings())) {
            return Optional.of(
                    " has neither ${source} nor source-port, and tokens and token-rate are for the lab's source");
        }
        return Optional.empty();
    }

    private static TargetInfo describe(String name, Target target) {
        String cost = target.deployment().parts().stream()
                .map(TargetRegistry::sourceOfCost)
                .distinct()
                .collect(Collectors.joining(" and "));
        return new TargetInfo(
                name,
                target.digest(),
                target.version(),
                SetUp.runtime(target),
                target.history(),
                cost.isEmpty() ? "not measured" : cost);
    }

    private static String sourceOfCost(Deployment.Part part) {
        if (part.command() != null) {
            return "processes that the lab started";
        }
        return part.pid() != null ? "running processes" : part.prometheus() != null ? "Prometheus" : "Redis INFO";
    }
}
