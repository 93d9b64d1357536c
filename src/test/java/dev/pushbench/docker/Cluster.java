package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.ExposedPort;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.lifecycle.Startables;

/** What docker/compose.yaml starts, with ways to break it. A method returns once its effect shows. */
final class Cluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final DockerClient docker = DockerClientFactory.instance().client();
    private final Network front = Network.newNetwork();
    private final Network store = Network.builder()
            .createNetworkCmdModifier(create -> create.withInternal(true))
            .build();
    private final GenericContainer<?> redis =
            Containers.redis().withExposedPorts().withNetwork(store).withNetworkAliases("redis");
    private final GenericContainer<?> haproxy = Containers.haproxy().withNetwork(front);

    final List<Node> nodes = List.of(new Node("node1"), new Node("node2"));

    void start() {
        redis.start();
        Startables.deepStart(nodes.stream().map(node -> node.container)).join();
        haproxy.start();
    }

    URI url() {
        return URI.create("http://" + haproxy.getHost() + ":" + haproxy.getMappedPort(8080));
    }

    /** Waits until the nodes have taken this many more publishes. */
    void awaitPublishes(int count) {
        double before = sum("pushbench_messages_published_total");
        eventually(() -> sum("pushbench_messages_published_total") >= before + count);
    }

    double sum(String series) {
        return nodes.stream().mapToDouble(node -> node.meter(series)).sum();
    }

    void pauseRedis() {
        docker.pauseContainerCmd(redis.getContainerId()).exec();
        nodes.forEach(Node::awaitUnready);
    }

    void resumeRedis() {
        docker.unpauseContainerCmd(redis.getContainerId()).exec();
        nodes.forEach(Node::awaitInService);
    }

    void stopRedis() {
        docker.stopContainerCmd(redis.getContainerId()).exec();
        nodes.forEach(Node::awaitUnready);
    }

    void startRedis() {
        docker.startContainerCmd(redis.getContainerId()).exec();
        nodes.forEach(Node::awaitInService);
    }

    String besideRedis(String... command) throws IOException, InterruptedException {
        ExecResult result = redis.execInContainer(command);
        assertThat(result.getExitCode()).as(result.getStderr()).isZero();
        return result.getStdout();
    }

    static HttpResponse<String> get(URI url) {
        return send(HttpRequest.newBuilder(url));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptions()
                .until(condition);
    }

    @Override
    public void close() {
        haproxy.stop();
        nodes.forEach(node -> node.container.stop());
        redis.stop();
        front.close();
        store.close();
    }

    final class Node {
        private final GenericContainer<?> container;

        private Node(String name) {
            container = Containers.server(this::joinStore)
                    .withNetwork(front)
                    .withNetworkAliases(name)
                    .withEnv("PUSHBENCH_REDIS_URL", "redis://redis:6379");
        }

        void kill() {
            docker.killContainerCmd(container.getContainerId()).exec();
        }

        void stop() {
            docker.stopContainerCmd(container.getContainerId()).exec();
        }

        void start() {
            eventually(() -> !container.isRunning());
            docker.startContainerCmd(container.getContainerId()).exec();
            awaitInService();
        }

        void cutOffFromRedis() {
            docker.disconnectFromNetworkCmd()
                    .withContainerId(container.getContainerId())
                    .withNetworkId(store.getId())
                    .exec();
            awaitUnready();
        }

        void reconnectToRedis() {
            joinStore(container.getContainerId());
            awaitInService();
        }

        private void joinStore(String containerId) {
            docker.connectToNetworkCmd()
                    .withContainerId(containerId)
                    .withNetworkId(store.getId())
                    .exec();
        }

        /** Publishes through HAProxy until this node takes a publish. */
        void awaitInService() {
            eventually(() -> get(url("/actuator/health/readiness")).statusCode() == 200);
            double before = meter("pushbench_messages_published_total");
            eventually(() -> {
                send(HttpRequest.newBuilder(Cluster.this.url().resolve("/topics/knock/messages"))
                        .POST(HttpRequest.BodyPublishers.noBody()));
                return meter("pushbench_messages_published_total") > before;
            });
        }

        private void awaitUnready() {
            eventually(() -> get(url("/actuator/health/readiness")).statusCode() == 503);
        }

        double meter(String series) {
            return get(url("/actuator/prometheus"))
                    .body()
                    .lines()
                    .filter(line -> line.startsWith(series + " "))
                    .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                    .findFirst()
                    .orElseThrow();
        }

        /** Asks the engine, since a restart maps the port anew. */
        private URI url(String path) {
            String port = container
                    .getCurrentContainerInfo()
                    .getNetworkSettings()
                    .getPorts()
                    .getBindings()
                    .get(ExposedPort.tcp(8080))[0]
                    .getHostPortSpec();
            return URI.create("http://" + container.getHost() + ":" + port + path);
        }
    }
}
