package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import dev.pushbench.lab.targetfile.Addresses;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lab over TLS, HTTP/2 and compression: against its own server, and against one that has none of them. */
@Timeout(300)
class WiringIT {
    private static final String CHAT =
            "scenario=chat clients=3 rate=20 size=1KB payload=json duration=300ms poll-interval=50ms objective=p99=1m";
    private static final Loops LOOPS = new Loops(2);

    private static Server secure;

    @BeforeAll
    static void start(@TempDir Path folder) {
        List<RunSpec> runs =
                Specs.plan("tls=true", "http2=true", "compression=stream").runs();
        secure = new ServerLauncher(Cores.unpinned(), folder, runs)
                .start(runs.get(0).serverSettings());
    }

    @AfterAll
    static void stop() {
        LOOPS.close();
        secure.close();
        assertThat(secure.certificate().key()).doesNotExist();
    }

    private static RunResult chat(Server server, String options) {
        return PlainDriver.drive(Run.unmeasured(Specs.run(CHAT, options), server, LOOPS));
    }

    private static void assertFaultless(RunResult run) {
        assertThat(run.reasons()).isEmpty();
        assertThat(run.delivery()).isEqualTo(new Delivery(54, 54, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    @ParameterizedTest
    @CsvSource({"ws,false,3", "sse,false,6", "sse,true,3", "long-poll,true,3", "poll,true,3"})
    void aClientHasOneConnectionForAllItsStreams(String transport, boolean http2, int connections) {
        RunResult run = chat(secure, "tls=true ping=false transports=" + transport + " http2=" + http2);

        assertFaultless(run);
        assertThat(run.wire().connectionsOpened()).isEqualTo(connections);
        assertThat(run.handshakes().tlsMs().decode().getTotalCount()).isEqualTo(connections);
        assertThat(run.handshakes().negotiated()).anyMatch(agreed -> agreed.startsWith("TLSv1.3 "));
        assertThat(run.handshakes().negotiated().contains("HTTP/2")).isEqualTo(http2);
    }

    @Test
    void eachKindOfCompressionSavesMore() {
        List<Long> bytes = Stream.of("off", "message", "stream")
                .map(kind -> chat(secure, "transports=ws compression=" + kind))
                .peek(WiringIT::assertFaultless)
                .map(run -> run.wire().bytesToClients())
                .toList();

        assertThat(bytes.get(1)).isBetween(bytes.get(0) / 5, bytes.get(0) / 2);
        assertThat(bytes.get(2)).isBetween(bytes.get(0) / 10, bytes.get(1) * 9 / 10);
    }

    @Test
    void anEmptyFileOfAuthoritiesIsRefusedByName(@TempDir Path own) throws IOException {
        Path empty = Files.createFile(own.resolve("empty.pem"));

        assertThatThrownBy(() -> Addresses.trust(empty)).hasMessageContaining("empty.pem: expected certificates");
    }

    @Test
    void aRunningServerIsVerifiedByClientsAndMonitorsAlike() {
        Path authority = secure.certificate().certificate();
        Server trusted = Server.reach(secure.url(), null, authority);
        assertFaultless(chat(trusted, "transports=sse"));
        assertThat(trusted.actuator().engine()).hasValue("cursor");
        assertThat(trusted.nodes().get(0).read().cpuSeconds()).isPositive();

        Server unknown = Server.reach(secure.url(), null);
        Server misnamed =
                Server.reach(URI.create("https://localhost:" + secure.url().getPort()), null, authority);
        assertThat(chat(unknown, "transports=ws").error()).contains("certificate is not trusted");
        assertThat(chat(misnamed, "transports=poll http2=true").error()).contains("certificate is not for localhost");
        for (Server refused : List.of(unknown, misnamed)) {
            assertThat(refused.actuator().engine()).isEmpty();
            assertThat(refused.nodes().get(0).read().cpuSeconds()).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "transports=sse http2=true, does not speak HTTP/2",
        "transports=poll http2=true, does not speak HTTP/2",
        "transports=ws compression=message, declined permessage-deflate"
    })
    void whatAServerDoesNotGrantIsNotMeasured(String options, String error) {
        try (ScriptedServer plain = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            assertThat(chat(Server.reach(plain.url(), null), options).error()).contains(error);
        }
    }

    @Test
    void aTargetGetsAThrowawayCertificateAndIsHeldToWhatItGrants(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("mine.yaml"), """
                url: https://127.0.0.1:${port}
                protocol: pushbench
                command: ${pushbench} --server.port=${port} --pushbench.compression=message
                  --server.ssl.certificate=file:${certificate} --server.ssl.certificate-private-key=file:${private-key}
                """);
        try (Server server = Specs.server(file)) {
            assertFaultless(chat(server, "transports=ws compression=message"));
            assertThat(chat(server, "transports=ws compression=stream").error())
                    .contains("grants only compression: message");
            assertThat(chat(server, "transports=sse http2=true").error()).contains("does not speak HTTP/2");
        }
    }
}
