package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.docker.Containers;
import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.testcontainers.containers.GenericContainer;

/** Holds a node that uses Redis to the contract, and two such nodes to what a cluster adds to it. */
@Timeout(120)
class RedisContractIT {
    private static final List<EngineName> ENGINES = List.of(EngineName.CURSOR);
    private static GenericContainer<?> redis;

    @BeforeAll
    static void startRedis() {
        Containers.requireDocker();
        redis = Containers.redis();
        redis.start();
    }

    @AfterAll
    static void stopRedis() {
        if (redis != null) {
            redis.stop();
        }
    }

    private static String[] withRedis(String timeout) {
        return new String[] {"redis.url=" + Containers.redisUrl(redis), "redis.timeout=" + timeout};
    }

    @Nested
    class Delivery extends DeliveryContractTest {
        @Override
        List<EngineName> engines() {
            return ENGINES;
        }

        @Override
        String[] settings() {
            return withRedis("30s");
        }
    }

    @Nested
    class Resume extends ResumeContractTest {
        @Override
        List<EngineName> engines() {
            return ENGINES;
        }

        @Override
        String[] settings() {
            return withRedis("30s");
        }
    }

    @Nested
    class Idempotency extends IdempotencyContractTest {
        @Override
        List<EngineName> engines() {
            return ENGINES;
        }

        @Override
        String[] settings() {
            return withRedis("30s");
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class TwoNodes {
        private EmbeddedService a;
        private EmbeddedService b;
        private String topic;

        @BeforeAll
        void startNodes() {
            a = EmbeddedService.start(EngineName.CURSOR, withRedis("3s"));
            b = EmbeddedService.start(EngineName.CURSOR, withRedis("3s"));
        }

        @BeforeEach
        void chooseTopic() {
            topic = Service.freshTopic();
        }

        @AfterAll
        void stopNodes() {
            a.shutDown();
            b.close();
            a.close();
        }

        @ParameterizedTest
        @EnumSource
        void aCursorFromOneNodeIsGoodOnTheOtherAtOnce(Via via) throws IOException {
            for (int i = 0; i < (via == Via.WEBRTC || via.isWebTransport() ? 2 : 20); i++) {
                String id = a.publish(topic, "old");
                try (Subscriber resumed = via.subscribe(b, topic, id);
                        Subscriber fresh = via.subscribe(b, topic, null)) {
                    assertThat(fresh.readyCursor).isEqualTo(id);
                    String next = a.publish(topic, "new");
                    resumed.expect(next, "new");
                    fresh.expect(next, "new");
                }
            }
        }

        @Test
        void aNodeReadsAMessageOnceForAllItsSubscribers() throws IOException {
            double before = b.meter("redis_messages_read_total");
            List<Subscriber> subscribers = subscribeOnEveryTransport(b);
            String id = a.publish(topic, "once");
            for (Subscriber subscriber : subscribers) {
                subscriber.expect(id, "once");
                subscriber.close();
            }
            assertThat(b.meter("redis_messages_read_total")).isEqualTo(before + 1);
        }

        @Test
        void anEmptiedRedisIsAnnouncedThoughNothingIsPublished() throws IOException, InterruptedException {
            String old = a.publish(topic, "old");
            List<Subscriber> subscribers = subscribeOnEveryTransport(b);
            redis.execInContainer("redis-cli", "flushall");
            List<String> cursors = new ArrayList<>();
            for (Subscriber subscriber : subscribers) {
                var gap = subscriber.next();
                assertThat(gap.get("reason").asString()).isEqualTo("reset");
                cursors.add(gap.get("cursor").asString());
            }
            String id = a.publish(topic, "new");
            assertThat(id).isNotEqualTo(old);
            assertThat(cursors).containsOnly(Contract.at(id, 0));
            for (Subscriber subscriber : subscribers) {
                subscriber.expect(id, "new");
                subscriber.close();
            }
        }

        @Test
        void whileRedisIsAwayPublishesAreRefusedAndSubscribersStay() throws IOException {
            String path = "/topics/" + topic;
            List<Subscriber> subscribers = subscribeOnEveryTransport(b);
            String head = b.head(topic);
            redis.getDockerClient().pauseContainerCmd(redis.getContainerId()).exec();
            try (JdkWebSocket publisher = new JdkWebSocket(a, path + "/ws?receive=false")) {
                Service.assertProblem(
                        a.post(path + "/messages", "new".getBytes(UTF_8), "Idempotency-Key", "k"), 503, "Redis");
                publisher.send("refused");
                assertThat(publisher.closeCode.join()).isEqualTo(1013);
                awaitReadiness(503);
                assertThat(b.get("/actuator/health/liveness").statusCode()).isEqualTo(200);
                assertThat(b.get(path + "/poll?after=" + head).statusCode()).isEqualTo(200);
                Service.assertProblem(b.get(path + "/poll?after=" + Contract.at(head, 7)), 503, "Redis");
                assertThat(b.get(path + "/sse").body()).contains("event:busy", "Redis");
            } finally {
                redis.getDockerClient()
                        .unpauseContainerCmd(redis.getContainerId())
                        .exec();
            }
            awaitReadiness(200);
            for (EmbeddedService node : List.of(b, a)) {
                assertThat(node.post(path + "/messages", "new".getBytes(UTF_8), "Idempotency-Key", "k")
                                .body())
                        .contains(Contract.at(head, 1));
                node.expectWarning("Refusing publishes until Redis");
            }
            for (Subscriber subscriber : subscribers) {
                subscriber.expect(Contract.at(head, 1), "new");
                subscriber.close();
            }
        }

        private void awaitReadiness(int status) {
            for (Service node : List.of(a, b)) {
                Service.eventually(
                        () -> assertThat(node.get("/actuator/health/readiness").statusCode())
                                .isEqualTo(status));
            }
        }

        private List<Subscriber> subscribeOnEveryTransport(Service node) throws IOException {
            List<Subscriber> subscribers = new ArrayList<>();
            for (Via via : Via.usable(node)) {
                subscribers.add(via.subscribe(node, topic, null));
            }
            return subscribers;
        }
    }
}
