package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.testcontainers.containers.GenericContainer;

/** Audits delivery by the image that docker/Dockerfile builds. */
@Timeout(300)
class ImageIT {
    private static GenericContainer<?> container;
    private static Loops loops;

    @BeforeAll
    static void start() {
        Containers.requireDocker();
        loops = new Loops(1);
        container = Containers.server().withEnv("PUSHBENCH_TOKEN", "s3cret");
        container.start();
    }

    @AfterAll
    static void stop() {
        if (container != null) {
            container.stop();
            loops.close();
        }
    }

    private static RunResult audit(String token, String... options) {
        Server server =
                Server.reach(URI.create("http://" + container.getHost() + ":" + container.getMappedPort(8080)), token);
        return PlainDriver.drive(Run.measured(Specs.run(options), server, loops, Observer.NONE));
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void everyBroadcastReachesEveryoneOnceAndInOrder(Transport transport) {
        RunResult run =
                audit("s3cret", "scenario=broadcast clients=50 rate=200 duration=1s transports=" + transport.label());

        assertThat(run.delivery())
                .as("%s", run.reasons())
                .isEqualTo(new Delivery(10_000, 10_000, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.server().cpuMicrosPerDelivery()).as("CPU, from Actuator").isPositive();
        assertThat(run.server().residentBytes()).as("memory, from Actuator").isPositive();
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void everyChatMessageReachesEveryoneOnceAndInOrder(Transport transport) {
        RunResult run = audit("s3cret", "scenario=chat clients=20 rate=5 duration=1s transports=" + transport.label());

        assertThat(run.delivery()).as("%s", run.reasons()).isEqualTo(new Delivery(2000, 2000, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    @Test
    void aMissingTokenIsNamedAsTheCause() {
        assertThat(audit(null, "clients=1").error()).contains("401", "PUSHBENCH_TOKEN");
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
