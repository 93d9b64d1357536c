package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.junit.Load;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two nodes, HAProxy and Redis keep the promise while parts of them fail. Each test leaves the cluster whole. */
@Timeout(value = 400, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterIT {
    private static final String RESETS = "pushbench_gaps_total{reason=\"reset\"}";

    /** Replaces the text of every message in Redis, and leaves the ids as they are. */
    private static final String BLANK_ALL = """
            for _, log in ipairs(redis.call('KEYS', 'pushbench:*:log')) do
              local entries = redis.call('XRANGE', log, '-', '+')
              if #entries > 0 then redis.call('DEL', log) end
              for _, entry in ipairs(entries) do redis.call('XADD', log, entry[1], 't', entry[2][2], 'm', '') end
            end
            """;

    private static Cluster cluster;
    private static Cluster.Node node;

    @BeforeAll
    @Timeout(600)
    static void start() {
        Containers.requireDocker();
        cluster = new Cluster();
        cluster.start();
        cluster.nodes.forEach(Cluster.Node::awaitInService);
        node = cluster.nodes.get(1);
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static Audit audit(int seconds, Load.Action fault) {
        return Audit.during(cluster.url(), Duration.ofSeconds(seconds), () -> {
            cluster.awaitPublishes(100);
            fault.perform();
        });
    }

    private static List<Double> onEachNode(String series) {
        return cluster.nodes.stream().map(each -> each.meter(series)).toList();
    }

    @Test
    void steadyTrafficCrossesBothNodesWithoutAGap() {
        List<String> series = Stream.of("ws", "sse", "long-poll", "poll")
                .map(transport -> "pushbench_messages_delivered_total{transport=\"" + transport + "\"}")
                .toList();
        List<Double> before =
                series.stream().flatMap(name -> onEachNode(name).stream()).toList();
        double resets = cluster.sum(RESETS);

        audit(4, () -> {}).assertNothingLost();

        List<Double> after =
                series.stream().flatMap(name -> onEachNode(name).stream()).toList();
        IntStream.range(0, after.size())
                .forEach(i -> assertThat(after.get(i)).as(series.get(i / 2)).isGreaterThan(before.get(i)));
        assertThat(cluster.sum(RESETS)).isEqualTo(resets);
    }

    @Test
    void oneClientsPollsAlternateBetweenTheNodes() {
        String series = "pushbench_bytes_received_total{transport=\"poll\"}";
        List<Double> before = onEachNode(series);
        List<String> replies = Stream.generate(() ->
                        Cluster.get(cluster.url().resolve("/topics/quiet/poll")).body())
                .limit(10)
                .toList();
        List<Double> after = onEachNode(series);

        assertThat(replies).containsOnly(replies.get(0));
        assertThat(after.get(0) - before.get(0)).isPositive().isEqualTo(after.get(1) - before.get(1));
    }

    @Test
    void aKilledNodeLosesNothing() {
        Audit audit;
        try {
            audit = audit(7, node::kill);
        } finally {
            node.start();
        }
        assertThat(audit.assertNothingLost().breaks(run -> !run.transport().endsWith("poll")))
                .isPositive();
    }

    @Test
    void aRollingRestartLosesNothing() {
        Audit audit = audit(
                22,
                () -> cluster.nodes.forEach(each -> {
                    each.stop();
                    each.start();
                }));
        // An event stream that ends in good order and resumes is no break, so the WebSockets show the restart.
        assertThat(audit.assertNothingLost()
                        .breaks(run ->
                                run.scenario().equals("chat") && run.transport().equals("ws")))
                .as("every WebSocket broke")
                .isGreaterThanOrEqualTo(6);
    }

    @Test
    void aNodeCutOffFromRedisKeepsItsSubscribersAndCatchesUp() {
        Audit audit = audit(10, () -> {
            node.cutOffFromRedis();
            node.reconnectToRedis();
        });
        assertThat(audit.assertNothingLost().brokenEventStreams()).isZero();
    }

    @Test
    void aPausedRedisLosesNothing() {
        Audit audit = audit(8, () -> {
            cluster.pauseRedis();
            cluster.resumeRedis();
        });
        assertThat(audit.assertNothingLost().brokenEventStreams()).isZero();
        assertThat(audit.publishRetries()).isPositive();
    }

    @Test
    void aRedisThatRestartsEmptyIsAnnounced() throws IOException, InterruptedException {
        cluster.besideRedis("rm", "-f", "dump.rdb");
        restartRedisAfter(() -> {});
        assertThat(cluster.besideRedis("redis-cli", "info", "persistence")).contains("rdb_last_load_keys_loaded:0");
    }

    @Test
    void aRedisThatRestartsFromAnOldSnapshotIsAnnounced() throws IOException, InterruptedException {
        restartRedisAfter(() -> {
            cluster.besideRedis("redis-cli", "save");
            cluster.awaitPublishes(100);
        });
        assertThat(cluster.besideRedis("redis-cli", "info", "persistence"))
                .containsPattern("rdb_last_load_keys_loaded:[1-9]");
    }

    private static void restartRedisAfter(Load.Action preparation) {
        double resets = cluster.sum(RESETS);
        Audit audit = audit(8, () -> {
            preparation.perform();
            cluster.stopRedis();
            cluster.startRedis();
        });
        assertThat(audit.assertOnlyAnnouncedLoss().brokenEventStreams()).isZero();
        assertThat(cluster.sum(RESETS) - resets)
                .as("a reset for each of the 56 subscribers")
                .isGreaterThanOrEqualTo(56);
    }

    @Test
    void theAuditCatchesMessagesThatVanishWithoutANotice() {
        Audit audit = audit(8, () -> {
            node.cutOffFromRedis();
            cluster.besideRedis("redis-cli", "eval", BLANK_ALL, "0");
            node.reconnectToRedis();
        });
        assertThat(audit.runs())
                .anySatisfy(run -> assertThat(
                                run.delivery().skipped() + run.delivery().pending())
                        .isPositive());
        assertThatThrownBy(audit::assertOnlyAnnouncedLoss).isInstanceOf(AssertionError.class);
    }
}
