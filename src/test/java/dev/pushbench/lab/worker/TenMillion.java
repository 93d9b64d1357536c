package dev.pushbench.lab.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.FaultyDelivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.run.ShardGroup;
import dev.pushbench.lab.shard.EventListener;
import dev.pushbench.lab.shard.Published;
import dev.pushbench.lab.shard.Shard;
import dev.pushbench.lab.shard.ShardResult;
import dev.pushbench.lab.shard.Times;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Slice;
import dev.pushbench.lab.workload.Topology;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Leads a run on 100 simulated shards of 100,000 clients, and builds one real slice of it. It is started with little heap. */
final class TenMillion {
    private static final int SHARDS = 100;
    private static final int EACH = 100_000;
    private static final JsonMapper JSON = new JsonMapper();

    private TenMillion() {}

    public static void main(String[] args) {
        String workers = IntStream.rangeClosed(1, SHARDS)
                .mapToObj(port -> "127.0.0.1:" + port)
                .collect(Collectors.joining(","));
        RunSpec spec = Specs.run(
                "scenario=rooms room-size=7 transports=ws clients=10000000 duration=1s drain=100ms workers=" + workers);
        try (ScriptedServer scripted = new ScriptedServer((n, feed) -> {});
                Loops loops = new Loops(1)) {
            Server server = Server.reach(scripted.url(), null);
            Shard empty = new Shard(
                    new Topology(Duration.ZERO, false, List.of(), List.of(), List.of()),
                    new Site(server.target(), server.variables(), ClientOptions.of(spec.settings())),
                    new Payloads(1, 16, 0, 16),
                    null,
                    loops,
                    EventListener.NOBODY);
            TopologySummary slice = sharingNoRoom(Topology.of(spec, new Slice(37, SHARDS)));
            ShardResult result = losingOneEach(empty.settle(empty.published()), slice.deliveries());
            List<WorkerLink> links = IntStream.range(0, SHARDS)
                    .mapToObj(index -> simulated("w" + index, slice, empty.published(), result))
                    .toList();
            RunResult run = PlainDriver.drive(new WorkerPool(links, List.of()).run(spec, server, loops, false));
            System.out.println(
                    run.workers().stream().mapToLong(WorkerResult::clients).sum() + " clients, " + run.reasons() + ", "
                            + run.faults().first().size() + " listed");
        }
    }

    /** As a slice of exactly its share would be. */
    private static TopologySummary sharingNoRoom(Topology slice) {
        assertThat(slice.sharedTopics()).isEmpty();
        assertThat(slice.participants().count()).isBetween(EACH - 200L, EACH + 200L);
        ObjectNode summary = JSON.valueToTree(slice.summary());
        summary.put("presentAtStart", EACH).withObject("/clients/0").put("all", EACH);
        return JSON.treeToValue(summary, TopologySummary.class);
    }

    private static ShardResult losingOneEach(ShardResult nothing, long deliveries) {
        ObjectNode result = JSON.valueToTree(nothing);
        result.withObject("/totals").put("connected", EACH).put("received", deliveries - EACH);
        result.withObject("/messages")
                .putPOJO("delivery", new Delivery(deliveries, deliveries - EACH, EACH, 0, 0, 0, 0, EACH, 0, 0));
        FaultyDelivery lost =
                new FaultyDelivery("lost", 1, "pb12345678-1", "1", 0L, "~000000000000", Instant.EPOCH, true, false);
        result.withObject("/faults").put("total", EACH).putPOJO("first", Collections.nCopies(Faults.MOST_LISTED, lost));
        return JSON.readValue(JSON.writeValueAsString(result), ShardResult.class);
    }

    private static WorkerLink simulated(String name, TopologySummary slice, Published published, ShardResult result) {
        return new SimulatedLink(name) {
            @Override
            public <A> CompletableFuture<A> ask(Request<A> request) {
                Map<Class<?>, Object> answers = Map.of(
                        Request.Prepare.class,
                        slice,
                        Request.Now.class,
                        System.nanoTime(),
                        Request.Status.class,
                        new Request.Standing(result.totals(), 0, 0, 0, Set.of(), false, false),
                        Request.RecentLatency.class,
                        new Times(null, 0),
                        Request.LongestStall.class,
                        Duration.ZERO,
                        Request.Report.class,
                        published,
                        Request.Settle.class,
                        new Request.Settled(result, 1, new ShardGroup.Heap(0, 0), null));
                return CompletableFuture.completedFuture(
                        Messages.readAnswer(request, Messages.value(answers.getOrDefault(request.getClass(), true))));
            }
        };
    }
}
