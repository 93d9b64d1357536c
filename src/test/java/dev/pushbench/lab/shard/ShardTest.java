package dev.pushbench.lab.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Topology;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.json.JsonMapper;

/** Drives shards as workers would be, with nothing between them but JSON. */
@Timeout(60)
class ShardTest {
    private static final JsonMapper JSON = new JsonMapper();

    private static <T> T throughJson(T value, Class<T> type) {
        return JSON.readValue(JSON.writeValueAsString(value), type);
    }

    @Test
    void aMessageThatOnlyAnotherShardSawIsOwedToEveryone() {
        RunSpec spec = Specs.run("scenario=chat transports=sse clients=3 rate=4 duration=1s");
        // One refused message is delivered all the same, so only its audience can tell that it was taken.
        ScriptedServer.Script script = (n, feed) -> {
            if (n == 3 || n == 4) {
                feed.refuse();
            }
            if (n != 3 && n != 7) {
                feed.deliver(n);
            }
        };
        Topology topology = Topology.of(spec);
        try (ScriptedServer scripted = new ScriptedServer(script);
                Loops loops = new Loops(1)) {
            Server server = Server.reach(scripted.url(), null);
            Site site = new Site(server.target(), server.variables(), ClientOptions.of(spec.settings()));
            List<Shard> shards = Topology.slices(spec, 4).stream()
                    .map(slice -> new Shard(
                            slice,
                            site.forAnotherShard(),
                            new Payloads(7, 31, 0, 31),
                            null,
                            loops,
                            EventListener.NOBODY))
                    .toList();
            List<VirtualUser> users = topology.participants()
                    .flatMap(participant -> shards.stream().flatMap(shard -> shard.user(participant.number()).stream()))
                    .toList();
            users.forEach(user -> user.connect().join());
            await().until(() -> {
                shards.forEach(shard -> shard.probe(Set.of(0)));
                return shards.stream().allMatch(shard -> shard.awaitingProbe() == 0);
            });
            long start = System.nanoTime();
            shards.forEach(shard -> shard.scheduleLoad(start));
            shards.forEach(shard -> shard.startLoad(start));
            users.forEach(VirtualUser::publish);
            await().until(() -> shards.stream()
                            .mapToLong(shard -> shard.progress().received())
                            .sum()
                    == 30);
            shards.forEach(Shard::seal);

            Published all = shards.stream()
                    .map(shard -> throughJson(shard.published(), Published.class))
                    .reduce(Published::plus)
                    .orElseThrow();
            List<ShardResult> parts = shards.stream()
                    .map(shard -> shard.settle(throughJson(all, Published.class)))
                    .toList();
            ShardResult merged = parts.stream()
                    .map(part -> throughJson(part, ShardResult.class))
                    .reduce(ShardResult::plus)
                    .orElseThrow();

            assertThat(users).hasSize(3);
            assertThat(parts)
                    .allSatisfy(part ->
                            assertThat(throughJson(part, ShardResult.class)).isEqualTo(part));
            assertThat(merged.messages().delivery().expected()).isEqualTo(33);
            assertThat(merged.messages().delivery().lost()).isEqualTo(3);
            assertThat(merged.messages().publishes()).isEqualTo(new Publishes(12, 11, 1, 0, 0));
            assertThat(merged.messages().latency().latency().count()).isEqualTo(30);
            assertThat(merged.messages().latency().missing()).isEqualTo(3);
            assertThat(merged.connecting().connect().latency().count()).isEqualTo(3);
            users.forEach(user -> user.leave().join());
        }
    }
}
