package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.server.PushbenchServer;
import dev.pushbench.server.config.Settings.EngineName;
import java.io.File;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** WebTransport under the settings that each need a service of their own. */
class WebTransportSetUpTest {

    private static final String ROUTE = "/topics/t/webtransport";

    @Test
    void whileItIsOffThereIsNoPortAndNoMeterButAReason() throws IOException {
        try (EmbeddedService service = EmbeddedService.start(EngineName.CURSOR, "webtransport.enabled=false");
                DatagramSocket free = new DatagramSocket(service.port, InetAddress.getLoopbackAddress())) {
            assertThat(free.isBound()).isTrue();
            Service.assertProblem(service.get("/webtransport"), 501, "pushbench.webtransport.enabled=true");
            assertThat(service.get("/actuator/prometheus").body()).doesNotContain("webtransport");
        }
    }

    @Test
    void withoutTheNativeLibraryTheRestWorksAndTheReasonIsGiven(@TempDir Path folder) throws IOException {
        String classPath = Stream.of(Files.readString(Path.of("target/server-libraries.txt"))
                        .strip()
                        .split(File.pathSeparator, -1))
                .filter(library -> !library.contains("netty-codec-native-quic"))
                .collect(Collectors.joining(File.pathSeparator, "target/classes" + File.pathSeparator, ""));
        Path log = folder.resolve("log");
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        PushbenchServer.class.getName(),
                        "--server.port=0",
                        "--pushbench.warm-up=false",
                        "--pushbench.webtransport.enabled=true")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThat(log).content().contains("Started PushbenchServer"));
            Service service = new Service(
                    Integer.parseInt(Files.readString(log).replaceFirst("(?s).*started on port (\\d+).*", "$1")));
            assertThat(log).content().containsPattern("WARN.*netty-codec-native-quic");
            Service.assertProblem(
                    service.get("/webtransport"), 501, "native QUIC library (netty-codec-native-quic) did not load");
            try (Subscriber socket = Via.WS.subscribe(service, "t", null)) {
                socket.expect(service.publish("t", "hello"), "hello");
            }
        } finally {
            server.destroyForcibly();
        }
    }

    @Test
    void itTakesTheTokenThePortAndTheCertificateOfTheService() throws Exception {
        String[] token = {"Authorization", "Bearer s3cret"};
        try (EmbeddedService service = EmbeddedService.start(
                        EngineName.CURSOR,
                        Wiring.of("tls"),
                        "token=s3cret",
                        "webtransport.port=0",
                        "webtransport.congestion-control=bbr");
                WebTransportClient without = new WebTransportClient(service, token);
                WebTransportClient inQuery = new WebTransportClient(service, token);
                WebTransportClient inHeader = new WebTransportClient(service, token)) {
            HttpResponse<String> response = service.get("/webtransport", token);
            byte[] overTcp =
                    response.sslSession().orElseThrow().getPeerCertificates()[0].getEncoded();
            JsonNode where = Service.json(response.body());
            assertThat(where.get("certificateHash").asString())
                    .isEqualTo(HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(overTcp)));
            assertThat(where.get("selfSigned").asBoolean()).isFalse();
            assertThat(where.get("congestionControl").asString()).isEqualTo("bbr");

            WebTransportContractTest.assertRefused(without.ask(ROUTE + "?token=wrong"), 401, "token");
            inQuery.open(ROUTE + "?token=s3cret", "origin", service.uri("").toString())
                    .awaitReady();
            inHeader.open(ROUTE, "authorization", token[1]).awaitReady();

            assertThatThrownBy(() -> EmbeddedService.start(
                            EngineName.CURSOR,
                            "webtransport.port=" + where.get("port").asInt()))
                    .hasStackTraceContaining("set pushbench.webtransport.port to a free one");
            service.expectWarning("Failed to start bean");
            service.expectWarning("Application run failed");
        }
    }

    @Test
    void clientsThatStandStillAreClosedAndAnIdleOneIsKept() throws IOException {
        try (EmbeddedService service = EmbeddedService.start(EngineName.CURSOR, "heartbeat=200ms", "stall-timeout=2s");
                WebTransportClient idle = new WebTransportClient(service).open("/topics/idle/webtransport");
                WebTransportClient gone = new WebTransportClient(service).open("/topics/idle/webtransport");
                WebTransportClient unread = new WebTransportClient(service).open(ROUTE);
                WebTransportClient unfinished = new WebTransportClient(service).open(ROUTE + "?receive=false");
                WebTransportClient neverAsks = new WebTransportClient(service)) {
            idle.awaitReady();
            unread.awaitReady();
            unread.notices().config().setAutoRead(false);
            gone.deaf = true;
            unfinished.oneWay(new byte[10]);
            service.publish("t", "x".repeat(2_000_000));
            Service.eventually(
                    () -> assertThat(service.budget("used_bytes", "outbound")).isGreaterThan(2_000_000));

            Service.eventually(() -> assertThat(service.disconnects("stalled")).isEqualTo(4));
            WebTransportClient.await(neverAsks.connection.closeFuture());
            service.awaitSubscribers(Via.WEBTRANSPORT, 1);
            service.awaitEmptyBudget();
            idle.expect(service.publish("idle", "still there"), "still there");

            WebTransportClient.await(idle.notices().shutdownInput(1));
            Service.eventually(() -> {
                service.publish("idle", "for a client that has cancelled its stream");
                assertThat(service.meter("subscribers", Via.WEBTRANSPORT)).isZero();
            });
        }
    }

    @Test
    void anUploadThatFindsNoRoomInTheBudgetIsRefusedForNow() {
        try (EmbeddedService service = EmbeddedService.start(EngineName.CURSOR, "memory-budget=4MB");
                WebTransportClient first = new WebTransportClient(service).open(ROUTE + "?receive=false");
                WebTransportClient second = new WebTransportClient(service).open(ROUTE + "?receive=false")) {
            first.oneWay(new byte[600_000]);
            Service.eventually(
                    () -> assertThat(service.budget("used_bytes", "inbound")).isGreaterThanOrEqualTo(600_000));
            second.sendStream(new byte[1_500_000]);
            second.expectClosed(1013, "pushbench.memory-budget");
            assertThat(service.head("t")).endsWith("-0");
        }
    }

    @Test
    void aShutdownTellsEverySessionEvenBesideOneThatIsStuck() {
        try (EmbeddedService service = EmbeddedService.start(EngineName.CURSOR);
                WebTransportClient stuck = new WebTransportClient(service).open(ROUTE);
                WebTransportClient datagrams = new WebTransportClient(service).open(ROUTE + "?delivery=datagrams");
                WebTransportClient echo = new WebTransportClient(service).open("/echo/webtransport")) {
            stuck.deaf = true;
            service.publish("t", "x".repeat(2_000_000));
            service.shutDown();
            datagrams.expectClosed(1001, "shutting down");
            echo.expectClosed(1001, "shutting down");
        }
    }
}
