package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;

/** The project's image, and Redis and HAProxy as docker/ sets them up, for tests that run them. */
public final class Containers {
    private static final ImageFromDockerfile IMAGE = image();

    private static final ImageFromDockerfile LAB_IMAGE = labImage();

    private Containers() {}

    /** Skips the calling test without Docker, unless {@code -Ddocker.required} makes that a failure. */
    public static void requireDocker() {
        boolean available = DockerClientFactory.instance().isDockerAvailable();
        if (Boolean.getBoolean("docker.required")) {
            assertThat(available).as("a Docker engine is available").isTrue();
        } else if (!available) {
            System.err.println("SKIPPED: the container tests need a Docker engine, and none was found.");
        }
        assumeTrue(available, "no Docker engine was found");
    }

    /** A server that has started once the image's own health check passes. */
    static GenericContainer<?> server() {
        return server(containerId -> {});
    }

    static GenericContainer<?> server(Consumer<String> beforeStart) {
        class Server extends GenericContainer<Server> {
            Server() {
                super(IMAGE);
            }

            @Override
            protected void containerIsCreated(String containerId) {
                beforeStart.accept(containerId);
            }
        }
        return new Server()
                .withEnv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
                .withExposedPorts(8080)
                .waitingFor(Wait.forHealthcheck().withStartupTimeout(Duration.ofMinutes(3)));
    }

    /** The pushbench command. */
    static GenericContainer<?> lab() {
        return new GenericContainer<>(LAB_IMAGE).withEnv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    }

    private static ImageFromDockerfile labImage() {
        String jre = System.getProperty("docker.jre");
        ImageFromDockerfile image = new ImageFromDockerfile()
                .withFileFromPath("Dockerfile", Path.of("docker/lab.Dockerfile"))
                .withFileFromPath("target/pushbench.zip", Path.of("target/pushbench.zip"));
        return jre == null ? image : image.withBuildArg("BASE", jre).withBuildArg("BUILDER", jre);
    }

    public static GenericContainer<?> redis() {
        return configured("redis", "redis.conf")
                .withCommand("redis-server", "/usr/local/etc/redis/redis.conf")
                .withExposedPorts(6379)
                .waitingFor(Wait.forLogMessage(".*Ready to accept connections.*", 1));
    }

    public static String redisUrl(GenericContainer<?> redis) {
        return "redis://" + redis.getHost() + ":" + redis.getMappedPort(6379);
    }

    static GenericContainer<?> haproxy() {
        return configured("haproxy", "haproxy.cfg")
                .withEnv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
                .withExposedPorts(8080)
                .waitingFor(Wait.forHttp("/actuator/health/liveness").withStartupTimeout(Duration.ofMinutes(3)));
    }

    /** Runs the image that compose.yaml names for a service, unless a property such as docker.redis names another. */
    private static GenericContainer<?> configured(String service, String file) {
        return new GenericContainer<>(DockerImageName.parse(System.getProperty("docker." + service, imageOf(service))))
                .withCopyFileToContainer(
                        MountableFile.forHostPath("docker/" + file, 0644), "/usr/local/etc/" + service + "/" + file);
    }

    private static String imageOf(String service) {
        try {
            Matcher image = Pattern.compile("image: \\$\\{\\w+:-(" + service + ":[^}]+)}")
                    .matcher(Files.readString(Path.of("docker/compose.yaml")));
            assertThat(image.find())
                    .as("compose.yaml names an image for %s", service)
                    .isTrue();
            return image.group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ImageFromDockerfile image() {
        ImageFromDockerfile image = new ImageFromDockerfile()
                .withFileFromPath("Dockerfile", Path.of("docker/Dockerfile"))
                .withFileFromPath("target/pushbench.jar", Path.of("target/pushbench.jar"))
                .withBuildArg("PREBUILT", "true");
        // Nothing is compiled, so any image will do as the builder.
        String jre = System.getProperty("docker.jre", "eclipse-temurin:17-jre");
        return image.withBuildArg("BASE", jre).withBuildArg("BUILDER", jre);
    }
}
