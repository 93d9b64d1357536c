package dev.pushbench.docker;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.junit.Load;
import dev.pushbench.junit.Target;
import dev.pushbench.junit.Traffic;
import dev.pushbench.junit.Transport;
import dev.pushbench.lab.result.RunResult;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.testcontainers.containers.GenericContainer;

/** Audits delivery by the image that docker/Dockerfile builds. */
@Timeout(300)
class ImageIT {
    private static GenericContainer<?> container;

    @BeforeAll
    static void start() {
        Containers.requireDocker();
        container = Containers.server().withEnv("PUSHBENCH_TOKEN", "s3cret");
        container.start();
    }

    @AfterAll
    static void stop() {
        if (container != null) {
            container.stop();
        }
    }

    private static Load load() {
        return Load.on(Target.in(container, 8080).env("PUSHBENCH_TOKEN", "s3cret"));
    }

    @Test
    void everyMessageReachesEveryoneOnceAndInOrderOnAllFourTransports() {
        var audit = load().with(Traffic.broadcast().clients(50).perSecond(100).lasting(ofSeconds(1)))
                .with(Traffic.chat().clients(20).perSecond(5).lasting(ofSeconds(1)))
                .run()
                .assertPassed();

        assertThat(audit.delivery().received()).isEqualTo(4 * (5000 + 2000));
    }

    @Test
    void theServersCostComesFromActuator() {
        Traffic traffic = Traffic.broadcast()
                .over(Transport.WS)
                .clients(50)
                .perSecond(200)
                .lasting(ofSeconds(1));
        RunResult run = load().with(traffic).run().assertPassed().runs().get(0);

        assertThat(run.server().cpuMicrosPerDelivery()).isPositive();
        assertThat(run.server().residentBytes()).isPositive();
    }

    @Test
    void aMissingTokenIsNamedAsTheCause() {
        var audit = Load.on(Target.in(container, 8080))
                .with(Traffic.broadcast().over(Transport.WS))
                .run();

        assertThatThrownBy(audit::assertPassed).hasMessageContainingAll("401", "PUSHBENCH_TOKEN");
    }

    /** It has no Redis, so what a restart wipes out may be lost. */
    @Test
    void clientsFollowARestartedContainerToItsNewPort() {
        try (GenericContainer<?> own = Containers.server()) {
            own.start();
            Traffic traffic = Traffic.chat().over(Transport.WS).clients(3).set("drain", "2m");
            var audit = Load.on(Target.in(own, 8080))
                    .with(traffic.allowingRefusedPublishes().allowingLoss(1))
                    .midway(() -> own.getDockerClient()
                            .restartContainerCmd(own.getContainerId())
                            .exec())
                    .run()
                    .assertPassed();

            assertThat(audit.runs().get(0).recovery().reconnects()).isGreaterThanOrEqualTo(3);
        }
    }

    @Test
    void anOfferGetsTheRemedySinceTheImageLacksWebRtcsLibraries() throws IOException, InterruptedException {
        HttpRequest offer = HttpRequest.newBuilder(URI.create("http://" + container.getHost() + ":"
                        + container.getMappedPort(8080) + "/topics/t/webrtc?token=s3cret"))
                .header("Content-Type", "application/sdp")
                .POST(HttpRequest.BodyPublishers.ofString("v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel"))
                .build();
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        for (int attempt = 0; attempt < 2; attempt++) {
            HttpResponse<String> response = http.send(offer, HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).isEqualTo(501);
            assertThat(response.body()).contains("cannot open shared object file", "apt-get install libpulse0");
        }
    }

    @Test
    void theServerDoesNotRunAsRoot() throws IOException, InterruptedException {
        assertThat(container.execInContainer("id", "-u").getStdout().strip()).isEqualTo("10001");
    }
}
