package dev.pushbench.lab.workload;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * All that leading a run takes to know of its topology. It has the same size for any number of clients, and those of the
 * slices add up.
 *
 * @param presentAtStart how many connect before the load
 * @param deliveries of every message to everyone who ever subscribes to its topic
 * @param routes the simple names of their kinds
 * @param hasFaults whether the lab slows, stalls or cuts any client
 * @param pollWait the longest that a message waits for a poll
 */
@API(status = INTERNAL)
public record TopologySummary(
        Duration load,
        boolean startsEmpty,
        boolean turnsOver,
        int topics,
        long participants,
        long presentAtStart,
        long mostPublishersInASlice,
        long messages,
        long deliveries,
        Set<String> routes,
        boolean hasFaults,
        boolean polls,
        Duration pollWait,
        List<Clients> clients) {

    /** Those of one group of a mix on one transport, of whom so many take another's place during the load. */
    public record Clients(int part, String transport, int all, int joined) {}

    static TopologySummary of(Topology slice) {
        Map<Integer, Long> messages =
                slice.topics().stream().collect(Collectors.toMap(Topic::number, topic -> topic.messages(slice.load())));
        List<Participant> all = slice.participants().toList();
        List<Participant.Publication> publications = all.stream()
                .flatMap(one -> Stream.ofNullable(one.publication()))
                .toList();
        return new TopologySummary(
                slice.load(),
                slice.startsEmpty(),
                slice.turnsOver(),
                slice.topicCount(),
                all.size(),
                all.stream().filter(one -> one.presence().joinAt() == null).count(),
                publications.size(),
                publications.stream()
                        .mapToLong(one -> slice.topic(one.topic())
                                .paces()
                                .get(one.publisher())
                                .count(slice.load()))
                        .sum(),
                all.stream()
                        .flatMap(one -> one.subscriptions().stream())
                        .mapToLong(subscription -> requireNonNull(messages.get(subscription.topic())))
                        .sum(),
                all.stream().map(one -> one.route().getClass().getSimpleName()).collect(Collectors.toSet()),
                all.stream().anyMatch(one -> !one.conditions().faults().isEmpty()),
                all.stream().anyMatch(one -> one.transport().can(Capability.POLLING)),
                all.stream()
                        .filter(one -> one.transport().can(Capability.POLL_INTERVAL))
                        .flatMap(one -> one.subscriptions().stream())
                        .map(Participant.Subscription::pollInterval)
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO),
                added(slice.groups().stream()
                        .filter(group -> group.role() == Group.Role.CLIENT)
                        .flatMap(group -> group.participants().stream().map(one -> clientsOf(group, one)))));
    }

    private static Clients clientsOf(Group group, Participant one) {
        boolean joins = one.presence().takesTurns() && one.presence().joinAt() != null;
        return new Clients(group.part(), one.transport().name(), 1, joins ? 1 : 0);
    }

    private static List<Clients> added(Stream<Clients> counts) {
        return List.copyOf(counts.collect(Collectors.toMap(
                        one -> List.of(one.part, one.transport),
                        one -> one,
                        (one, other) ->
                                new Clients(one.part, one.transport, one.all + other.all, one.joined + other.joined)))
                .values());
    }

    public boolean has(Class<? extends Route> kind) {
        return routes.contains(kind.getSimpleName());
    }

    public Clients clients(int part, String transport) {
        return clients.stream()
                .filter(one -> one.part == part && one.transport.equals(transport))
                .findFirst()
                .orElse(new Clients(part, transport, 0, 0));
    }

    /** How many clients are there at any one time. */
    public int clientsAtOnce() {
        return clients.stream().mapToInt(one -> one.all - one.joined).sum();
    }

    public TopologySummary plus(TopologySummary other) {
        return new TopologySummary(
                load,
                startsEmpty,
                turnsOver,
                topics,
                participants + other.participants,
                presentAtStart + other.presentAtStart,
                Math.max(mostPublishersInASlice, other.mostPublishersInASlice),
                messages + other.messages,
                deliveries + other.deliveries,
                Stream.concat(routes.stream(), other.routes.stream()).collect(Collectors.toSet()),
                hasFaults || other.hasFaults,
                polls || other.polls,
                Collections.max(List.of(pollWait, other.pollWait)),
                added(Stream.concat(clients.stream(), other.clients.stream())));
    }
}
