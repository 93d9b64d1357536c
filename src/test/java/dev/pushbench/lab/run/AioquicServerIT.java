package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Aioquic;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The lab's WebTransport clients against a server of another maker, which a target file describes. */
@Timeout(120)
class AioquicServerIT {
    private static final String BRIEF = "clients=3 rate=20 duration=500ms objective=p99=1m";
    private static final String ROUTES = """
            webtransport: /rooms/${topic}?way=stream
            webtransport-streams: {url: '/rooms/${topic}?way=streams', open: [{send: hello}, {expect: welcome}]}
            webtransport-datagrams: /rooms/${topic}?way=datagrams
            publish:
              webtransport: /rooms/${topic}
              webtransport-streams: /rooms/${topic}
              webtransport-datagrams: {url: '/rooms/${topic}', send-on: datagrams}
            echo: {webtransport: /echo, webtransport-streams: {url: /echo, open: []}, webtransport-datagrams: /echo}
            """;

    @TempDir
    static Path folder;

    private static Server server;
    private static Loops loops;

    @BeforeAll
    static void start() throws IOException {
        Aioquic.require();
        String command = new JsonMapper()
                .writeValueAsString(Stream.concat(
                                Aioquic.command("webtransport_server.py").stream(),
                                Stream.of("${port}", "${certificate}", "${private-key}"))
                        .toList());
        server = Specs.server(Files.writeString(
                folder.resolve("aioquic.yaml"), "url: https://127.0.0.1:${port}\ncommand: " + command + "\n" + ROUTES));
        loops = new Loops(1);
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
            loops.close();
        }
    }

    /** The same process, as another file describes it. */
    private static Server describedAs(String host, String text) throws IOException {
        Path file = Files.writeString(
                Files.createTempFile(folder, "target", ".yaml"),
                "url: https://" + host + ":" + server.url().getPort() + "\n" + text);
        return Specs.server(file);
    }

    private static String trusted() {
        return "certificates: " + server.certificate().certificate() + "\n";
    }

    private static RunResult audit(Server target, String options, int deliveries) {
        RunResult run = PlainDriver.drive(Run.measured(Specs.run(BRIEF, options), target, loops, Observer.NONE));
        assertThat(run.verdict()).as("%s", run.reasons()).isEqualTo(Verdict.PASS);
        assertThat(run.delivery().received())
                .isEqualTo(run.delivery().expected())
                .isEqualTo(deliveries);
        return run;
    }

    private static String check(Server target, boolean passes) {
        List<String> lines = new CopyOnWriteArrayList<>();
        boolean passed = Check.passes(target, Duration.ofSeconds(10), lines::add);
        assertThat(passed).as("%s", lines).isEqualTo(passes);
        return String.join("\n", lines);
    }

    @ParameterizedTest
    @CsvSource({
        "scenario=broadcast transports=webtransport size=20KB,30",
        "scenario=chat transports=webtransport-streams,90",
        "scenario=chat transports=webtransport-datagrams size=1100B,90",
        "scenario=echo transports=webtransport-streams clients=1 rate=600 size=100B,300"
    })
    void everyMessageArrives(String options, int deliveries) {
        audit(server, options, deliveries);
    }

    @Test
    void aClientOutlastsTheIdleTimeoutOnAStreamOfItsOwn() throws IOException, GeneralSecurityException {
        String hash = HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(MessageDigest.getInstance("SHA-256")
                        .digest(server.certificate().entry().getCertificate().getEncoded()));
        Server pinned = describedAs("localhost", """
                webtransport: {url: '/rooms/${topic}?way=yours', opens-stream: true, certificate-hash: '%s'}
                publish: {webtransport: '/rooms/${topic}'}
                """.formatted(hash));

        audit(pinned, "scenario=broadcast transports=webtransport idle=2500ms reconnect=false", 30);
    }

    @Test
    void lostDatagramsAreCountedAndExcusedAndClientsKeepToTheirSourceAddress() throws IOException {
        Server lossy = describedAs("127.0.0.1", trusted() + """
                webtransport-datagrams: /rooms/${topic}?way=datagrams&drop=5&from=127.0.0.2
                publish: {webtransport-datagrams: '/rooms/${topic}'}
                """);
        RunSpec spec =
                Specs.run(BRIEF, "scenario=broadcast transports=webtransport-datagrams source-addresses=127.0.0.2");

        RunResult run = PlainDriver.drive(Run.measured(spec, lossy, loops, Observer.NONE));

        assertThat(run.verdict()).as("%s", run.reasons()).isEqualTo(Verdict.PASS);
        assertThat(run.delivery().lost()).isEqualTo(6);
    }

    @Test
    void checkShowsEachExchange() {
        assertThat(check(server, true))
                .contains("> CONNECT /rooms/", "< 200 OK", "> hello", "< welcome")
                .contains(
                        "\nwebtransport ok",
                        "\nwebtransport-streams ok",
                        "\nwebtransport-datagrams ok",
                        "\nwebtransport-datagrams echo ok");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1 | true  | /private                                  | the server answered 403 (members only)
            127.0.0.1 | true  | {url: /closing, open: {expect: never}}    | the server closed the session with code 4001 (closed for lunch)
            127.0.0.1 | true  | {url: /resetting, open: [{send: hello}, {expect: welcome}, {send: more}, {expect: never}]} | the server reset a stream
            127.0.0.1 | false | /echo                                     | certificate is not trusted
            localhost | true  | /echo                                     | is for another host
            127.0.0.1 | true  | {url: /echo, certificate-hash: ZEROS}     | does not have the hash
            127.0.0.1 | true  | {url: /echo, open: {send: "a\\nb"}}       | a message has a line break
            127.0.0.1 | true  | {url: /echo, send-on: datagrams, open: {send: LONG}} | a datagram to this server holds 1,1
            """)
    void aFailureNamesItsCause(String host, boolean trusts, String route, String cause) throws IOException {
        String written = route.replace("ZEROS", "a" + "0".repeat(63)).replace("LONG", "x".repeat(1300));

        assertThat(check(describedAs(host, (trusts ? trusted() : "") + "webtransport: " + written), false))
                .contains(cause);
    }
}
