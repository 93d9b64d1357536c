package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebTransportPlanTest {
    private static final String ALL = "webtransport,webtransport-streams,webtransport-datagrams";

    @TempDir
    Path folder;

    private static Plan fitted(String... options) {
        Plan plan = Specs.plan(Stream.concat(Stream.of("scenario=broadcast"), Stream.of(options))
                .toArray(String[]::new));
        return new TargetRegistry(plan).fit(plan);
    }

    private String target(String routes) throws IOException {
        return "targets=" + Files.writeString(folder.resolve("other.yaml"), "url: https://127.0.0.1:1\n" + routes);
    }

    @ParameterizedTest
    @CsvSource({
        "webtransport,1 lost;2 duplicated;3 reordered",
        "webtransport-streams,1 lost;2 duplicated",
        "webtransport-datagrams,2 duplicated"
    })
    void eachWayExcusesOnlyWhatItDoesNotPromiseAlsoInAStoredResult(String transport, String faults) {
        Plan plan = fitted("transports=" + transport);
        RunSpec run = plan.cells().get(0);
        Delivery delivery = new Delivery(100, 99, 1, 2, 3, 0, 0, 1, 0, 0);

        assertThat(run.settings().objective().faults(delivery))
                .containsExactly(faults.split(";", -1))
                .isEqualTo(plan.info().objective().of(run.ownSettings()).faults(delivery));
    }

    @ParameterizedTest
    @CsvSource({
        "webtransport,clients=10,0,true",
        "webtransport,search=10..20,0,true",
        "webtransport-streams,clients=10,0,false",
        "webtransport-streams,search=10..20,0,false",
        "webtransport-streams,clients=10,1,true",
        "webtransport-datagrams,clients=10,1,false"
    })
    void theBuildFailsOnlyForABrokenPromise(String transport, String size, int lost, boolean fails) {
        Plan plan = fitted("transports=" + transport, size);
        RunResult run = MadeRun.of(transport, 10)
                .with("settings", plan.cells().get(0).ownSettings())
                .with("delivery", new Delivery(100, 100 - lost, lost, 0, 3, 0, 0, lost, 0, 0))
                .build();

        assertThat(FailurePolicy.of(plan).objection(run).isPresent()).isEqualTo(fails);
    }

    @Test
    void theWaysAreContendersAndNoVariants() {
        assertThat(fitted("transports=ws," + ALL).cells())
                .extracting(RunSpec::variant)
                .hasSize(4)
                .containsOnly("");
    }

    @Test
    void aMessageTooLargeForADatagramIsRefusedWithTheLimit() throws IOException {
        assertThat(fitted("transports=" + ALL + " size=1100B").cells()).hasSize(3);
        assertThatThrownBy(() -> fitted("transports=" + ALL + " size=1101B"))
                .hasMessageContainingAll("at most 1,100 B", "has 1,101 B;");
        assertThatThrownBy(() -> fitted("transport-mix=ws:50%,webtransport-datagrams:50% size=1000B payload=json"))
                .hasMessageContaining("1,250 B once it is escaped as JSON");
        Path quotes = Files.writeString(folder.resolve("quotes.json"), "\"".repeat(600) + "${stamp}");
        assertThatThrownBy(() -> fitted("transports=webtransport-datagrams template=" + quotes))
                .hasMessageContaining("1,216 B");
        String narrow = target("webtransport-datagrams: {url: /a, largest-message: 100}\npublish: {http: /b}");
        assertThatThrownBy(() -> fitted("transports=webtransport-datagrams", narrow))
                .hasMessageContaining("at most 100 B");
    }

    @Test
    void badClientsAreNotExcusedForTheSakeOfAnotherTransport() {
        assertThat(fitted("transports=" + ALL + " dropping-clients=10%").cells())
                .hasSize(3);
        assertThatThrownBy(() -> fitted("transport-mix=ws:50%,webtransport-datagrams:50% dropping-clients=10%"))
                .hasMessageContaining("make two runs");
    }

    @Test
    void theServletEngineIsAbsent() {
        assertThat(fitted("transports=webtransport engines=cursor,servlet").absences())
                .containsExactly(new Absence("broadcast", "", "pushbench", "servlet", "webtransport"));
    }

    @Test
    void aServerIsNotHeldToWhatIsLostOnTheWayToIt() throws IOException {
        String lossy = target(
                "ws: /a\nwebtransport-datagrams: {url: /a, send-on: datagrams}\npublish: {webtransport-datagrams: /a}");

        assertThat(fitted("transports=webtransport-datagrams scenario=broadcast,chat", lossy)
                        .cells())
                .hasSize(2);
        assertThatThrownBy(() -> fitted("transports=ws", lossy))
                .hasMessageContainingAll("may lose messages", "ws does not excuse");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            webtransport: {url: /a, split: none}                            | other.yaml:2 | use lines or length
            webtransport: {url: /a, send-on: pigeon}                        | other.yaml:2 | use stream, streams or datagrams
            webtransport-streams: {url: /a, send-on: stream}                | other.yaml:2 | needs split: lines
            webtransport: {url: /a, certificate-hash: abc}                  | other.yaml:2 | 64 hexadecimal digits
            ws: /a;publish: {webtransport: /b}                              | other.yaml:3 | needs 'webtransport' at the top
            webtransport-streams: /a;publish: {webtransport-streams: {success: ok}} | other.yaml:3 | needs send-on: stream
            """)
    void aMistakeInATargetFileHasItsLineAndCause(String routes, String place, String cause) throws IOException {
        String option = target(routes.replace(';', '\n'));

        assertThatThrownBy(() -> fitted(option)).hasMessageContainingAll(place, cause);
    }
}
