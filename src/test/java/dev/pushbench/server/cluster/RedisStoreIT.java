package dev.pushbench.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pushbench.docker.Containers;
import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Gap;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Topic;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RestoreArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.testcontainers.containers.GenericContainer;

/** The store against a real Redis, which the tests also inspect and meddle with. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RedisStoreIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String LOG = "pushbench:{t}:log";

    private static GenericContainer<?> container;
    private static RedisClient client;
    private static RedisCommands<String, String> redis;

    private final List<Node> nodes = new ArrayList<>();

    @BeforeAll
    static void startRedis() {
        Containers.requireDocker();
        container = Containers.redis();
        container.start();
        client = RedisClient.create(Containers.redisUrl(container));
        redis = client.connect().sync();
    }

    @AfterEach
    void emptyRedis() {
        nodes.forEach(Node::close);
        redis.configSet("maxmemory", "1gb");
        redis.flushall();
    }

    @AfterAll
    static void stopRedis() {
        if (container != null) {
            client.shutdown();
            container.stop();
        }
    }

    private Node node(String... settings) {
        nodes.add(new Node(Containers.redisUrl(container), settings));
        return nodes.get(nodes.size() - 1);
    }

    private static Cursor at(String id, long n) {
        return new Cursor(Cursor.parse(id).orElseThrow().epoch(), n);
    }

    @Test
    void tenThousandTopicsShareOneConnectionForEachNode() {
        Node a = node();
        Node b = node();
        List<Topic> topics = IntStream.range(0, 10_000)
                .mapToObj(i -> b.topics.acquire("t" + i))
                .toList();
        topics.stream().map(b.store::catchUp).toList().forEach(CompletableFuture::join);
        List<CompletableFuture<String>> ids = topics.stream()
                .map(topic -> a.send(topic.name(), new byte[1], null, null))
                .toList();

        ids.forEach(CompletableFuture::join);
        b.store.catchUp(topics.get(0)).join();
        for (int i = 0; i < topics.size(); i++) {
            assertThat(topics.get(i).log().headCursor()).hasToString(ids.get(i).join());
        }
        assertThat(redis.clientList().lines()).as("two nodes and this test").hasSize(3);
    }

    @Test
    void aNodeThatWasDisconnectedCatchesUpOverManyPages() {
        Node a = node();
        Node b = node();
        String first = a.publish("t", "first");
        b.read("t", first);
        redis.clientKill(KillArgs.Builder.typePubsub());
        List<String> ids = IntStream.range(0, 30)
                .mapToObj(i -> a.publish("t", "x".repeat(50_000)))
                .toList();

        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(b.read("t", first).messages())
                        .extracting(Message::id)
                        .isEqualTo(ids));
    }

    @ParameterizedTest
    @ValueSource(strings = {"retention.messages=3", "retention.size=3500B"})
    void retentionBoundsTheStreamAndTheGapIsExact(String limit) {
        Node a = node(limit);
        String first = a.publish("t", "x".repeat(1000));
        IntStream.range(0, 9).forEach(i -> a.publish("t", "x".repeat(1000)));

        assertThat(redis.xlen(LOG)).isEqualTo(3);
        Slice slice = node(limit).read("t", first);
        assertThat(slice.gap()).isEqualTo(new Gap.Expired(6, at(first, 7)));
        assertThat(slice.messages()).hasSize(3);
    }

    @Test
    void aTopicInUseOutlivesItsMessagesAndAnUnusedOneLeavesNothing() {
        Node a = node("retention.age=100ms", "topic-expiry=500ms", "idempotency.age=100ms");
        Topic held = a.topics.acquire("t");
        a.store.catchUp(held).join();
        String id = a.send("t", new byte[1], "key", null).join();
        a.publish("unused", "x");

        await().atMost(PATIENCE).untilAsserted(() -> {
            a.tidy();
            assertThat(redis.keys("*")).containsExactlyInAnyOrder("pushbench:mark", "pushbench:{t}", LOG);
            assertThat(redis.xlen(LOG)).isZero();
        });
        assertThat(a.publish("t", "same epoch")).isEqualTo(at(id, 2).toString());
        held.release();
        await().atMost(PATIENCE).untilAsserted(() -> {
            a.tidy();
            assertThat(redis.keys("*")).containsExactly("pushbench:mark");
            assertThat(redis.pubsubChannels()).isEmpty();
        });
        assertThat(a.topics.retainedBytes()).isZero();
    }

    @Test
    void theOldestIdempotencyKeyGoesFirst() {
        Node a = node("idempotency.keys=2");
        assertThat(Stream.of("a", "b", "a", "c", "b", "a")
                        .map(key -> a.send("t", new byte[0], key, null).join().substring(9)))
                .containsExactly("1", "2", "1", "3", "2", "4");
    }

    @Test
    void aFlushedScriptCostsNoPublish() {
        Node a = node();
        String first = a.publish("t", "x");
        redis.scriptFlush();
        assertThat(a.publish("t", "y")).isEqualTo(at(first, 2).toString());
    }

    @Test
    void anEvictedStreamBeginsANewEpoch() {
        Node a = node();
        String first = a.publish("t", "x");
        a.read("t", first);
        redis.del(LOG);
        String next = a.publish("t", "y");
        assertThat(a.read("t", first).gap()).isEqualTo(new Gap.Reset(at(next, 0)));
    }

    @Test
    void aRedisThatGoesBackInTimeWithoutARestartIsNoticed() {
        Node a = node();
        a.read("t", a.publish("t", "kept"));
        Map<String, byte[]> snapshot =
                Stream.of("pushbench:{t}", LOG).collect(Collectors.toMap(key -> key, redis::dump));
        String lost = a.publish("t", "lost");
        snapshot.forEach((key, dump) -> redis.restore(key, dump, new RestoreArgs().replace()));
        a.publish("t", "takes the lost one's number");

        assertThat(a.read("t", lost).gap()).isInstanceOf(Gap.Reset.class);
    }

    @Test
    void aFullRedisRefusesPublishesAndWhatFollowsThemButCanBeRead() {
        Node a = node();
        String first = a.publish("t", "x");
        redis.configSet("maxmemory", "1");
        CompletableFuture<String> refused = a.send("t", new byte[1], null, null);
        assertThatThrownBy(refused::join).hasMessageContaining("maxmemory");
        assertThatThrownBy(() -> a.publish("new", "x")).hasMessageContaining("maxmemory");
        assertThat(a.read("t", at(first, 0).toString()).messages()).hasSize(1);

        redis.configSet("maxmemory", "1gb");
        assertThatThrownBy(a.send("t", new byte[1], null, refused)::join).hasMessageContaining("Redis");
        assertThat(a.publish("t", "y")).isEqualTo(at(first, 2).toString());
    }

    @Test
    void publishesThatWaitForRedisAreBounded() {
        Node a = node("retention.messages=1");
        byte[] megabyte = new byte[1 << 20];
        List<CompletableFuture<String>> ids;
        container
                .getDockerClient()
                .pauseContainerCmd(container.getContainerId())
                .exec();
        try {
            ids = Stream.generate(() -> a.send("t", megabyte, null, null))
                    .limit(70)
                    .toList();
            assertThatThrownBy(() -> ids.get(69).getNow("waiting")).hasMessageContaining("Too many publishes");
        } finally {
            container
                    .getDockerClient()
                    .unpauseContainerCmd(container.getContainerId())
                    .exec();
        }
        assertThat(ids.get(63).join()).endsWith("-64");
    }

    @Test
    void aUserWithoutRightsToChannelsIsNotUpUntilItHasThem() {
        redis.aclSetuser(
                "keys-only",
                AclSetuserArgs.Builder.on()
                        .addPassword("secret")
                        .allKeys()
                        .allCommands()
                        .resetChannels());
        Node a = new Node(Containers.redisUrl(container).replace("//", "//keys-only:secret@"));
        nodes.add(a);
        assertThat(a.store.isUp()).isFalse();

        redis.aclSetuser("keys-only", AclSetuserArgs.Builder.channelPattern("pushbench:*"));
        await().atMost(PATIENCE).until(a.store::isUp);
        assertThat(a.publish("t", "x")).endsWith("-1");
    }

    @Test
    void aBadUrlIsRefusedWithoutShowingItsPassword() {
        for (String url :
                List.of("http://:s3cret@127.0.0.1", "redis://:s3cret@127.0.0.1/a b", "redis://:s3cret@127.0.0.1/x")) {
            assertThatThrownBy(() -> new Node(url))
                    .hasMessageContaining("pushbench.redis.url")
                    .hasMessageNotContaining("s3cret")
                    .hasNoCause();
        }
    }
}
