package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    @Test
    void withNoOptionsItComparesFourTransportsOnBroadcastAndChat() {
        assertThat(Specs.plan().cells())
                .extracting(RunSpec::id)
                .containsExactly(
                        "broadcast ws x100 #1",
                        "broadcast sse x100 #1",
                        "broadcast long-poll x100 #1",
                        "broadcast poll x100 #1",
                        "chat ws x100 #1",
                        "chat sse x100 #1",
                        "chat long-poll x100 #1",
                        "chat poll x100 #1");
    }

    @Test
    void repeatsInterleaveAndRotateTheContenders() {
        assertThat(Specs.plan("scenario=chat transports=ws,sse engines=cursor,reactor repeats=2 clients=1")
                        .runs())
                .extracting(RunSpec::id)
                .containsExactly(
                        "chat ws x1 #1",
                        "chat sse x1 #1",
                        "chat ws reactor x1 #1",
                        "chat sse reactor x1 #1",
                        "chat sse reactor x1 #2",
                        "chat ws reactor x1 #2",
                        "chat sse x1 #2",
                        "chat ws x1 #2");
    }

    @Test
    void aVariantNamesOnlyWhatIsSwept() {
        assertThat(Specs.plan("transports=ws size=30,1KB clients=1,2").cells())
                .extracting(RunSpec::variant)
                .containsOnly("size=30B", "size=1KB");
    }

    @Test
    void targetsStandSideBySideInOneWorkload() {
        List<RunSpec> runs = Specs.plan("scenario=chat transports=ws target=pushbench,bun,mine/shop.yaml retention=5")
                .runs();

        assertThat(runs)
                .extracting(RunSpec::title)
                .containsExactly("chat ws x100", "chat bun/ws x100", "chat shop/ws x100");
        assertThat(runs.get(1).ownSettings()).doesNotContainKeys("engines", "retention", "server-jvm");
        assertThatThrownBy(() -> Specs.plan("targets=a/shop.yaml,shop/target.yaml"))
                .hasMessageContaining("same name");
        assertThatThrownBy(() -> Specs.plan("targets=bun engines=reactor")).hasMessageContaining("no effect");
    }

    @Test
    void aRunningServerCallsOffAPlansTargets() {
        assertThat(Specs.plan("plan=connection-ramp url=http://127.0.0.1:1").runs())
                .extracting(RunSpec::target)
                .containsExactly("external");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clients=many     | option clients: 'many' is not a number of 0 or more
            transports=      | option transports: the value is missing
            plan=chatt       | option plan: 'chatt' is neither a file nor a built-in plan; did you mean 'chat'?
            room-size=3      | option room-size: it has no effect on these runs; leave it out, or choose a scenario or target that reads it
            url=localhost:80 | option url: write it as http://host:port or https://host:port
            """)
    void aBadOptionGetsOneLine(String option, String message) {
        assertThatThrownBy(() -> Specs.plan(option))
                .isInstanceOf(LabException.class)
                .hasMessage(message);
    }

    @Test
    void aMisspeltSystemPropertyIsRefusedAndOthersAreIgnored() {
        Properties properties = new Properties();
        properties.putAll(Map.of("clients", "5", "skipTests", "true", "user.name", "x"));
        assertThat(Options.from(properties).values()).isEqualTo(Map.of("clients", "5"));

        properties.put("client", "5");
        assertThatThrownBy(() -> Options.from(properties))
                .hasMessage("-Dclient is not an option; did you mean -Dclients?");
    }

    @ParameterizedTest
    @CsvSource({
        "ssl, -Dtls?",
        "rtt, -Dround-trip?",
        "gzip, -Dcompression?",
        "loss, -Dpacket-loss drops packets",
        "soak, -Dplan=soak?"
    })
    void aGuessedSystemPropertyIsRefused(String name, String advice) {
        Properties properties = new Properties();
        properties.put(name, "true");
        assertThatThrownBy(() -> Options.from(properties)).hasMessageContaining(advice);
    }

    @Test
    void anUnknownSystemPropertyIsPointedOut() {
        Properties properties = new Properties();
        properties.putAll(Map.of("clients", "5", "skipTests", "true", "user.name", "x", "satellite", "true"));
        assertThat(Options.ignored(properties)).containsExactly("satellite");
    }

    @Test
    void aBuiltInPlanMayBeSpeltAnyWay() {
        assertThat(Specs.plan("plan=Bad_Clients").cells())
                .isEqualTo(Specs.plan("plan=bad-clients").cells());
    }

    @ParameterizedTest
    @CsvSource({"plan=iot, true", "plan=iot target=cluster, false", "plan=mine.yaml, false"})
    void onlyABuiltInPlansOwnTargetsMayBeLeftOut(String options, boolean optional) {
        assertThat(Specs.options(options).leavesTargetsToBuiltInPlan()).isEqualTo(optional);
    }

    @Test
    void aSearchGivenAsAnOptionIsMadeOnceForEachContender() {
        assertThat(Specs.plan("plan=peers target=pushbench transports=ws search=500..900")
                        .cells())
                .extracting(RunSpec::title)
                .containsExactly("broadcast ws x500", "broadcast ws reactor x500");
    }

    @Test
    void givenClientsCallOffAPlansSearch() {
        assertThat(Specs.plan("plan=capacity").isSearch()).isTrue();
        assertThat(Specs.plan("plan=capacity clients=9").isSearch()).isFalse();
    }

    @Test
    void theFingerprintFollowsTheTermsAndNotTheName() {
        String plain = Specs.plan("name=one").info().fingerprint();

        assertThat(Specs.plan("name=other duration=10000ms").info().fingerprint())
                .isEqualTo(plain);
        assertThat(Specs.plan("duration=11s").info().fingerprint()).isNotEqualTo(plain);
    }

    @ParameterizedTest
    @CsvSource({
        "broadcast, 330, 500, 5000, 140, 25",
        "chat, 330, 500, 10, 31, 30",
        "iot, 28, 1400, 1200, 100, 300",
        "payload-growth, 3, 100, 512, 1048576, 512",
        "connection-ramp, 3, 3400, 1, 16, 860",
        "connection-bursts, 3, 4200, 1, 16, 730",
        "connection-churn, 3, 20800, 1, 16, 1100"
    })
    void builtInPlansHaveTheirPublishedShape(
            String name, int runs, int subscribers, long messagesEach, long largest, int seconds) {
        Plan plan = Specs.plan("plan=" + name);
        RunSpec last = plan.cells().get(plan.cells().size() - 1);

        assertThat(plan.runs()).hasSize(runs);
        assertThat(last.subscribers()).isEqualTo(subscribers);
        assertThat(last.messagesEach()).isEqualTo(messagesEach);
        assertThat(last.largestMessage()).isEqualTo(largest);
        assertThat(last.loadTime()).hasSeconds(seconds);
        assertThat(plan.study().departures()).isNotEmpty();
    }

    @Test
    void everyPlanFileIsBuiltInAndHasAShortQuickForm() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("gatling/plans"))) {
            assertThat(files.map(file -> file.getFileName().toString().replace(".yaml", "")))
                    .containsExactlyInAnyOrderElementsOf(BuiltInPlans.NAMES);
        }
        assertThat(BuiltInPlans.NAMES)
                .allSatisfy(name -> assertThat(Specs.plan("quick=true plan=" + name).runs().stream()
                                .map(RunSpec::expectedTime)
                                .reduce(Duration.ZERO, Duration::plus))
                        .isLessThan(Duration.ofMinutes(3)));
    }
}
