package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.LossyRelay;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The MQTT, NATS and Centrifugo framings on the real servers, behind a relay that loses a frame. */
@Timeout(600)
class BrokersIT {
    private static final Loops LOOPS = new Loops(1);
    private static final Map<String, Server> SERVERS = new HashMap<>();
    private static final String CENTRIFUGO = "channel: '${topic}', hmac-secret: not-for-production";

    @TempDir
    static Path folder;

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(Server::close);
        LOOPS.close();
    }

    private record Outcome(RunResult run, long dropped) {}

    private static Outcome measure(String target, boolean cuts, String subscribe, String publish, String options)
            throws IOException {
        Server real = SERVERS.computeIfAbsent(target, name -> Specs.server(Installed.target(name), folder));
        try (LossyRelay relay = new LossyRelay(real.url(), cuts)) {
            Path file = Files.writeString(
                    folder.resolve("relayed.yaml"),
                    "url: %s\nws: {url: /connection/websocket, %s}\npublish: {%s}\n"
                            .formatted(relay.url(), subscribe, publish));
            RunSpec spec = Specs.run(
                    "scenario=broadcast transports=ws clients=2 rate=40 duration=500ms ping=false objective=p99=1m",
                    "reconnect-delay=100ms " + options);
            try (Server server = Specs.server(file)) {
                RunResult run = PlainDriver.drive(Run.measured(spec, server, LOOPS, Observer.NONE));
                assertThat(relay.dropped()).as("%s", run.reasons()).isPositive();
                return new Outcome(run, relay.dropped());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mosquitto  | mqtt: 'a/${topic}/#'                          | mqtt: 'a/${topic}/b'
            mosquitto  | mqtt: {topic: '${topic}', version: 5, qos: 1} | mqtt: {topic: '${topic}', qos: 1}
            nats       | nats: 'a.${topic}.*'                          | nats: {subject: 'a.${topic}.b', acknowledged: true}
            centrifugo | centrifugo: {CENTRIFUGO}                      | centrifugo: '${topic}'
            """)
    void aPlantedLossIsCountedExactly(String target, String subscribe, String publish) throws IOException {
        Outcome outcome = measure(
                target,
                false,
                subscribe.replace("CENTRIFUGO", CENTRIFUGO),
                publish,
                "scenario=chat rate=20 payload=json size=200B drain=1s");

        assertThat(outcome.run.delivery())
                .isEqualTo(new Delivery(40, 40 - outcome.dropped, outcome.dropped, 0, 0, 0, 0, outcome.dropped, 0, 0));
        assertThat(outcome.run.verdict()).isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void anMqttSessionKeepsWhatAClientMissesWhileItReconnects(String version) throws IOException {
        RunResult run = measure(
                        "mosquitto",
                        true,
                        "mqtt: {topic: '${topic}', qos: 1, clean-session: false, version: " + version + "}",
                        "mqtt: {topic: '${topic}', qos: 1}",
                        "")
                .run;

        assertThat(run.recovery().reconnects()).isOne();
        // QoS 1 may repeat a message whose PUBACK was cut off, so copies are not counted here.
        assertThat(run.delivery().received()).isEqualTo(40);
        assertThat(run.delivery().lost()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"mosquitto, mqtt", "nats, nats", "centrifugo, centrifugo"})
    void aLossIsFoundAmongSeveralTopicsOnOneConnection(String target, String framing) throws IOException {
        String publish = framing + ": '${topic}'";
        String subscribe = target.equals("centrifugo") ? "centrifugo: {" + CENTRIFUGO + "}" : publish;
        Outcome outcome = measure(target, false, subscribe, publish, "topics=3 follow=3 drain=1s");

        assertThat(outcome.run.wire().connections())
                .as("the clients and the publishers")
                .isEqualTo(2 + 3);
        assertThat(outcome.run.delivery().expected()).isEqualTo(120);
        assertThat(outcome.run.reasons()).containsExactly(outcome.dropped + " lost");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rate=40", "rate=20 topics=2 follow=2"})
    void centrifugoRecoversWhatAClientMissesWhileItReconnects(String options) throws IOException {
        RunResult run =
                measure("centrifugo", true, "centrifugo: {" + CENTRIFUGO + "}", "centrifugo: '${topic}'", options).run;

        assertThat(run.recovery().reconnects()).isOne();
        assertThat(run.delivery()).isEqualTo(new Delivery(40, 40, 0, 0, 0, 0, 0, 0, 0, 0));
    }
}
