package dev.pushbench.lab.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.MadeStanding;
import dev.pushbench.lab.report.Standing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class LiveTest {
    private static final String NAME = "a\"} 1\n\\</script><img src=x>";

    private static String ask(String url, String request, String host) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void namesStayTextInThePageAndInLabels() throws IOException {
        try (LiveServer server = new LiveServer(0)) {
            server.show(MadeStanding.of(NAME, MadeStanding.run(NAME, 1, 0)));
            server.show(MadeStanding.of(NAME, MadeStanding.run(NAME, 2, 3)));

            assertThat(ask(server.url(), "GET /", "localhost"))
                    .contains("&lt;img src", "3 missing", "Faults so far", "Server CPU", "prices on ws")
                    .doesNotContain("<img");
            String quoted = "\"a\\\"} 1 \\\\</script><img src=x>\"";
            String labels =
                    "{plan=" + quoted + ",run=" + quoted + ",scenario=\"broadcast\",target=\"shop\",transport=\"ws\"";
            assertThat(ask(server.url(), "GET /metrics", "localhost").lines())
                    .contains(
                            "pushbench_lab_runs_done{plan=" + quoted + "} 1",
                            "pushbench_lab_faults" + labels + ",kind=\"missing\"} 3",
                            "pushbench_lab_latency_p99_seconds" + labels + "} 0.004",
                            "pushbench_lab_group_faults" + labels + ",group=\"prices on ws\"} 3",
                            "# TYPE pushbench_lab_deliveries_total counter");
        }
    }

    @Test
    void everyMetricIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("docs/cli.md"));

        assertThat(PrometheusText.of(MadeStanding.of("plan", MadeStanding.run("run", 1, 0)))
                        .lines()
                        .filter(line -> !line.startsWith("#")))
                .isNotEmpty()
                .allSatisfy(
                        line -> assertThat(manual).contains("`" + line.replaceAll("^pushbench_lab_|\\{.*", "") + "`"));
    }

    @Test
    void theChartsHoldTheLastTenMinutesOfTheLatestRun() throws IOException {
        try (LiveServer server = new LiveServer(0)) {
            server.show(MadeStanding.of("plan", MadeStanding.run("first", 1, 0)));
            IntStream.range(2, 1000)
                    .forEach(second -> server.show(MadeStanding.of("plan", MadeStanding.run("second", second, 0))));
            server.show(new Standing("plan", 2, 2, 0, "", null, List.of()));

            assertThat(server.page().charts()).isNotEmpty().allSatisfy(chart -> {
                assertThat(chart.subtitle()).isEqualTo("second");
                assertThat(chart.series().get(0).points())
                        .hasSize(600)
                        .first()
                        .extracting(Chart.Point::x)
                        .isEqualTo(400.0);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GET /, 127.0.0.1:9000, 200",
        "HEAD /metrics, localhost, 200",
        "GET /, localhost.example.test, 403",
        "POST /metrics, localhost, 405",
        "GET /result.json, localhost, 404"
    })
    void itAnswersOnlyReadersOnThisMachine(String request, String host, int status) throws IOException {
        try (LiveServer server = new LiveServer(0)) {
            assertThat(server.url()).startsWith("http://127.0.0.1:");
            assertThat(ask(server.url(), request, host)).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void aPortInUseIsToldInOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> LiveProcess.start(taken.getLocalPort()))
                    .isInstanceOf(LabException.class)
                    .hasMessageContaining("cannot listen on port " + taken.getLocalPort());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"65536", "0.0.0.0:9464", "-1"})
    void theOptionTakesOnlyAPort(String value) {
        assertThatThrownBy(() -> Specs.options("live=" + value).livePort()).hasMessageContaining("is not a port");
    }
}
