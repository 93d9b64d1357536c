package dev.pushbench.lab.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PlanFileTest {
    @TempDir
    Path folder;

    private Plan read(byte[] bytes, String... options) throws IOException {
        Path file = Files.write(folder.resolve("my.yaml"), bytes);
        return Planner.plan(Specs.options(options).with("plan", file.toString()));
    }

    private Plan read(String yaml, String... options) throws IOException {
        return read(yaml.replace("\\n", "\n").getBytes(UTF_8), options);
    }

    private static String values(Plan plan, String key) {
        Setting setting = Setting.named(key).orElseThrow();
        return plan.cells().stream()
                .flatMap(cell -> cell.settings().find(setting).stream())
                .distinct()
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            clients: 1,000                              | clients       | 1000
            url: WS://push_server:8080/                 | url           | http://push_server:8080
            clients: 1_000                              | clients       | 1000
            clients: 2 500                              | clients       | 2500
            clients: 1.5k                               | clients       | 1500
            clients: 010                                | clients       | 10
            clients: [1,000, 2,500]                     | clients       | 1000 2500
            clients: [100,200,300]                      | clients       | 100 200 300
            clients: 50, 100                            | clients       | 50 100
            clients: [1, 50..150 step 50]               | clients       | 1 50 100 150
            clients: {from: 100, to: 400, step: x2}     | clients       | 100 200 400
            clients:\\n  - 1,000\\n  - 5                | clients       | 1000 5
            Transports: [WS, long polling, SSE]         | transports    | ws long-poll sse
            transport: websocket                        | transports    | ws
            duration: 10 s                              | duration      | 10s
            duration: 1.5 Minutes                       | duration      | 90s
            pollInterval: 0.25s                         | poll-interval | 250ms
            size: 2 kB                                  | size          | 2KB
            size: 1KB..3KB:1KB                          | size          | 1KB 2KB 3KB
            rate: 4 Hz                                  | rate          | 4/s
            rate: 20 per minute                         | rate          | 1/3s
            rate: [1/500ms, 0.5]                        | rate          | 2/s 1/2s
            retention: [1000, 1 MB, 30s]                | retention     | 1000 1MB 30s
            objective: p99.9 < 250 ms                   | objective     | p99.9=250ms
            objective: {mean: 1s, loss: 0.1 %}          | objective.loss | 0.1%
            objective: {p50: 10ms, p99: 0.1s}           | objective     | p50=10ms, p99=100ms
            objective: {cpu: 0.5, Max: 1s, p50: 1ms}    | objective     | max=1s, cpu=0.5cores, p50=1ms
            objective: {connect.median: 1s}             | objective     | p99=1s, connect.p50=1s
            objective: heap < 1 GB, deliveries > 1,000  | objective     | p99=1s, heap=1000MB, deliveries=1000/s
            objective: p99=5ms,loss=1%                  | objective.loss | 1%
            search: {from: 500, to: 9_000}              | search        | 500..9000
            ping: No                                    | ping          | false
            ---\\nclients: 7\\n---\\n                   | clients       | 7
            """)
    void readsValuesAsPeopleWriteThem(String yaml, String key, String expected) throws IOException {
        assertThat(values(read(yaml), key)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rate: 5\\ncleints: 5                | my.yaml:2: unknown key 'cleints'; did you mean 'clients'?
            transports:\\n  - ws\\n  - see      | my.yaml:3: transports: 'see' is not known; did you mean 'sse'?
            duration: 10                        | my.yaml:1: duration: '10' needs a unit
            clients: 1.000                      | my.yaml:1: clients: '1.000' could mean 1000 or 1
            clients: [2,500]                    | my.yaml:1: clients: '2,500' could be one number or two
            clients: {from: 1,000, to: 2000}    | my.yaml:1: within {braces} a comma ends the number
            rate: 0,5                           | write decimals with a point
            rate: 1/0s                          | is outside the range
            clients: -1                         | my.yaml:1: clients: '-1' is not a number
            clients: 50..500                    | is not a range such as 50..500:50
            clients: 500..50:10                 | does not rise
            clients: 1..9999:1                  | more than 1000 values
            size: 3                             | my.yaml:1: size: '3' is outside the range 16B to 16MB
            clients:                            | my.yaml:1: clients: the value is missing
            clients: []                         | my.yaml:1: clients: the value is missing
            repeats: [2, 3]                     | my.yaml:1: repeats: takes one value, not a list
            clients: 1\\nclients: 2             | my.yaml:2: 'clients' is set twice
            engine: cursor\\nengines: reactor   | my.yaml:2: engines: 'engines' is set twice
            objective:\\n  los: 1%              | my.yaml:2: unknown key 'los'; did you mean 'loss'?
            objective:\\n  cpu: 2s\\n  p50: 1s    | my.yaml:2: objective: '2s' is not a number of cores
            objective:\\n  p50: 1s\\n  median: 2s | my.yaml:3: objective: p50 has two limits
            objective: {connect: 1s}            | did you mean 'connect.p99'?
            objective: {cpu.p99: 1}             | my.yaml:1: unknown key 'cpu.p99'
            objective: {heap: 200}              | is not a size such as 300B or 200MB
            objective: deliveries < 5/s         | is the least that it may be
            objective: p99=1s,                  | '' is not an objective such as
            objective: {loss: 1}                | is not a percentage
            rate: 5\\nclients 5\\nsize: 20      | my.yaml:2: this is not valid YAML
            rate: 5\\n---\\nrate: 6             | my.yaml:3: a second document begins here
            `# nothing`                         | my.yaml: the file is empty
            cases: [{repeats: 2}]               | it cannot stand in a case
            cases: [{search: 5..9}, {rate: 2}]  | some search and others do not
            cases: [{search: 5..9, clients: 2}] | a search picks the clients itself
            clients: &a [*a]                    | expected a single value
            scenario: echo\\ntransports: sse    | my.yaml:2: transports: the echo scenario runs on ws, webtransport, webtransport-streams and webtransport-datagrams only
            clients: 5\\nsearch: true           | my.yaml:2: search: a search picks the clients itself
            clients: 1..300:1                   | the limit is 2,000
            url: http://a:b@localhost           | leave out the user
            url: http://a:b@push_server         | leave out the user
            url: http://push_server:99999       | write it as http://host:port
            url: http://localhost\\nengines: reactor | cannot go with url
            """)
    void namesTheLineAndTheCause(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml)).isInstanceOf(LabException.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "windows-1252, false"})
    void readsFilesAsWindowsSavesThem(Charset charset, boolean mark) throws IOException {
        Plan plan = read(((mark ? "\uFEFF" : "") + "name: Café\r\nclients: 7\r\n").getBytes(charset));

        assertThat(plan.name()).isEqualTo("Café");
        assertThat(values(plan, "clients")).isEqualTo("7");
    }

    @Test
    void itsExtensionInCapitalsIsNoPartOfItsName() throws IOException {
        Path file = Files.writeString(folder.resolve("Ticker.YAML"), "clients: 3");

        assertThat(Specs.plan("plan=" + file).name()).isEqualTo("Ticker");
    }

    @Test
    void readsNoBreakSpacesAsSpaces() throws IOException {
        assertThat(values(read("clients:\n\u00A0\u00A0-\u00A01\u00A0000\nrate:\u00A05"), "clients"))
                .isEqualTo("1000");
    }

    @Test
    void refusesOversizedAndDeepFiles() {
        assertThatThrownBy(() -> read("#".repeat(300_000))).hasMessageContaining("larger than the limit of 256 KB");
        assertThatThrownBy(() -> read("clients: " + "[".repeat(50_000)))
                .isInstanceOf(LabException.class)
                .hasMessageContaining("too complex");
    }

    @Test
    void eachCaseMayHaveItsOwnSearchRange() throws IOException {
        Plan plan = read(
                "scenario: chat\ncases: [{transports: ws, search: 40..900}, {transports: sse, search: 5..70}]",
                "seed=1");

        assertThat(plan.cells())
                .extracting(cell -> cell.title() + " up to " + cell.searchLimit())
                .containsExactly("chat ws x40 up to 900", "chat sse x5 up to 70");
    }

    @Test
    void optionsOverrideTheQuickFormWhichOverridesCasesAndThePlan() throws IOException {
        String yaml =
                "scenario: broadcast\nsize: 20\nrate: 1\nclients: 1\ncases: [{rate: 2, clients: 2}]\nquick: {clients: 3, size: 30}";

        Plan plan = read(yaml, "quick=true size=40");

        assertThat(List.of(values(plan, "rate"), values(plan, "clients"), values(plan, "size")))
                .containsExactly("2/s", "3", "40B");
    }

    static Stream<Arguments> smallFilesThatStandForHugeOnes() {
        return Stream.of(
                arguments(
                        "clients:\n" + "- 1..1000:1\n".repeat(19_000),
                        "my.yaml:12: clients: the list has more than 10,000"),
                arguments(
                        "clients: [" + "1..1000:1, ".repeat(800) + "]",
                        "my.yaml:1: clients: the list has more than 10,000"),
                arguments(
                        "cases:\n" + "- clients: 1..1000:1\n".repeat(11_000),
                        "my.yaml:102: with its ranges written out"),
                arguments(
                        "study:\n  source: &a " + "x".repeat(100_000) + "\n  departures: [" + "*a, ".repeat(30_000)
                                + "]",
                        "more than 16 million characters"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("smallFilesThatStandForHugeOnes")
    void refusesRangesAndAliasesBeforeTheyFillTheHeap(String yaml, String cause) {
        assertThatThrownBy(() -> read(yaml)).isInstanceOf(LabException.class).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            12,500      | clients: '12,500' is read as 2 values: 12, 500.
            12,000      | clients: '12,000' is read as one value: 12000.
            12,500, 20  | clients: '12,500, 20' is read as 2 values: 12500, 20.
            12, 500     |
            12,50       |
            """)
    void aCommaThatCouldGroupThousandsIsToldAsItWasRead(String written, String notice) throws IOException {
        Path file = Files.writeString(folder.resolve("list.yaml"), "clients: [" + written + "]");

        assertThat(notices("clients=" + written))
                .isEqualTo(notices("plan=" + file))
                .isEqualTo(Stream.ofNullable(notice).toList());
    }

    @Test
    void aFileThatIsReadAsWindows1252IsNamedOnce() throws IOException {
        Path file = Files.writeString(folder.resolve("old.yaml"), "name: café", Charset.forName("windows-1252"));
        assertThat(notices("plan=" + file))
                .containsExactly(file + " is not valid UTF-8, so it is read as Windows-1252.");

        Files.writeString(file, "name: café");
        assertThat(notices("plan=" + file)).isEmpty();
    }

    /** Reads the plan twice, as the lab may. */
    private static List<String> notices(String option) {
        List<String> notices = new ArrayList<>();
        Notices.sentTo(notices::add, () -> List.of(Specs.plan(option), Specs.plan(option)));
        return notices;
    }
}
