package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;

/** The project's image, for tests that run it. */
final class Containers {
    private static final ImageFromDockerfile IMAGE = image();

    private Containers() {}

    /** Skips the calling test without Docker, unless {@code -Ddocker.required} makes that a failure. */
    static void requireDocker() {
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
        return new GenericContainer<>(IMAGE)
                .withExposedPorts(8080)
                .waitingFor(Wait.forHealthcheck().withStartupTimeout(Duration.ofMinutes(3)));
    }

    private static ImageFromDockerfile image() {
        ImageFromDockerfile image = new ImageFromDockerfile()
                .withFileFromPath("Dockerfile", Path.of("docker/Dockerfile"))
                .withFileFromPath("target/pushbench.jar", Path.of("target/pushbench.jar"));
        Optional.ofNullable(System.getProperty("docker.jre")).ifPresent(base -> image.withBuildArg("BASE", base));
        return image;
    }
}
