package dev.pushbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.plan.BuiltInPlans;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.ResultFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class PushbenchTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void compareHasAnExitCodeForEachOutcome() {
        String base = store("base", ws(2, 2.1, 1.9));

        assertThat(run("compare", base, store("same", ws(2.1, 2, 2)))).isZero();
        assertThat(run("compare", base, store("slow", ws(7, 7.1, 6.9)))).isEqualTo(1);
        assertThat(run("compare", base, store("noisy", ws(2, 3, 30)))).isEqualTo(3);
        assertThat(run("compare", base, folder.resolve("slow").toString(), "--tolerance", "p50=6ms,p99=400%"))
                .isZero();
        assertThat(out.toString())
                .contains(
                        "No regression",
                        "WORSE   broadcast, ws, 10 clients: p50 2 -> 7 ms (change +4.78 to +5.23, tolerance 1.2)",
                        "Too noisy");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void compareWarnsOfUnequalTerms() {
        String base = store("base", ws(2, 2).with(MadeRun.of("sse", 10)));

        assertThat(run(
                        "compare",
                        base,
                        store(
                                "other",
                                ws(2, 2).with(MadeRun.of("ws", 20))
                                        .named("other")
                                        .on("Other CPU"))))
                .isZero();
        assertThat(err.toString())
                .contains(
                        "the machines differ",
                        "Other CPU",
                        "the plans differ: clients 10 -> 10, 20",
                        "not in the new result, so not compared: broadcast, sse, 10 clients",
                        "not in the old result, so not compared: broadcast, ws, 20 clients");
    }

    @Test
    void compareWritesAPageAndKeepsItsVerdictWhereItCannot() throws IOException {
        String base = store("base", ws(2, 2.1, 1.9));
        String slow = store("slow", ws(7, 7.1, 6.9));
        Path page = Path.of(slow, "compare.html");

        assertThat(run("compare", base, slow)).isEqualTo(1);
        assertThat(page).content(UTF_8).contains("Regression: 1 worse", "+4.78 to +5.23", "ws: WORSE");
        assertThat(out.toString()).startsWith("Page: " + page).endsWith("within tolerance." + System.lineSeparator());

        Files.delete(page);
        Files.createDirectories(page.resolve("in the way"));
        assertThat(run("compare", base, slow)).isEqualTo(1);
        assertThat(err.toString()).startsWith("warning: cannot write " + page);
        assertThat(run("compare", base, slow, "--out", slow)).isEqualTo(2);
    }

    @Test
    void trendOrdersTheResultsAndNamesTheFirstAtANewLevel() {
        String first = store("c", ws(2, 2.1, 1.9).onDay(1));
        String second = store("b", ws(2, 2.1, 2).onDay(2));
        String third = store("a", ws(7, 7.1, 6.9).onDay(3).on("Other CPU"));

        assertThat(run("trend", third, second, first, first + "/result.json", "--out", folder.toString()))
                .isZero();

        assertThat(out.toString().lines())
                .containsExactly(
                        "WORSE   " + third + ": broadcast, ws, 10 clients: p50 2.02 -> 7 ms",
                        "Over 3 results, 1 shift for the worse and 0 for the better.",
                        "Page: " + folder.resolve("trend.html"));
        assertThat(err.toString().lines()).containsExactly("warning: the machine changed in " + third);
        assertThat(folder.resolve("trend.html")).content(UTF_8).contains(">WORSE</text>", "1970-01-04 00:00 UTC");
    }

    @Test
    void initWritesAFileAndNeverOverwritesOne() {
        Path file = folder.resolve("chat.yaml");

        assertThat(run("init", "SSE", "https://push.example.test/live?room=${topic}", "--out", file.toString()))
                .isZero();
        assertThat(run("init", "ws", "ws://127.0.0.1:1", "--out", file.toString()))
                .isEqualTo(2);

        assertThat(file).content(UTF_8).contains("url: 'https://push.example.test'", "url: '/live?room=${topic}'");
        assertThat(out.toString()).contains("pushbench check " + file);
        assertThat(err.toString()).contains("is already there");
    }

    @Test
    void reportWritesBesideTheResult() {
        assertThat(run("report", Path.of(store("one", ws(2)), ResultFile.NAME).toString()))
                .isZero();
        assertThat(folder.resolve("one/report.html")).content(UTF_8).contains("ws had p99 2 ms");
    }

    @Test
    void monitorRecordsAProcessAndKeepsAnEarlierRecording() throws IOException {
        String[] monitor = {
            "monitor",
            "--pid",
            String.valueOf(ProcessHandle.current().pid()),
            "--interval",
            "50ms",
            "--duration",
            "0.2s",
            "--out",
            folder.toString()
        };

        assertThat(run(monitor)).isZero();
        String recording = Files.readString(folder.resolve("monitor.csv"));
        assertThat(recording.lines().skip(1))
                .isNotEmpty()
                .allMatch(row -> Long.parseLong(row.split(",", -1)[3]) > 10_000_000);
        assertThat(folder.resolve("monitor.html")).content(UTF_8).contains("Resident memory (MB)");
        assertThat(run(monitor)).isEqualTo(2);
        assertThat(folder.resolve("monitor.csv")).hasContent(recording);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            report nowhere                       | there is no result at nowhere
            trend nowhere else                   | there is no result at nowhere
            compare a                            | Missing required parameter
            compare a b --tolerance p99=20       | must be a share such as 20%
            run --clients many                   | option clients
            run --transport ws                   | did you mean --transports
            run --tsl true                       | did you mean --tls?
            run --rtt=100ms                      | did you mean --round-trip?
            run --soak                           | did you mean --plan=soak?
            run --loss 1%                        | --packet-loss drops packets
            run --stall-for 2s                   | set stalled-clients too
            run --tls --url http://127.0.0.1:1   | write https:// in url
            serve --tls true                     | '--tls' is not a setting
            serve --server.port 9000             | '9000' is not a setting
            plans chatt                          | chat
            comprae                              | did you mean compare
            monitor --pid 2147483647             | there is no process with id 2147483647
            monitor --pid 1 --interval 5         | must be a time from 50ms
            """)
    void aMistakeGetsOneLine(String arguments, String message) {
        assertThat(run(arguments.split(" ", -1))).isEqualTo(2);
        assertThat(err.toString()).hasLineCount(1).startsWith("pushbench: ").contains(message);
    }

    @Test
    void helpTellsTheExitCodesAndTheDefaultTolerances() {
        assertThat(run("compare", "--help")).isZero();
        assertThat(out.toString()).contains("Exit codes:", "p99=20%,", "p50=10%+1ms");
    }

    @Test
    void everyHelpBeginsWithExamplesThatTheCommandTakes() {
        List<CommandLine> commands = new ArrayList<>(List.of(Pushbench.commandLine()));
        commands.addAll(commands.get(0).getSubcommands().values());
        for (CommandLine command : commands) {
            String help = command.getUsageMessage();
            assertThat(help.lines().limit(8)).as(help).contains("Examples:");
            help.lines().filter(line -> line.startsWith("  pushbench ")).forEach(example -> {
                String[] words = example.replaceAll("^  pushbench | >.*", "").split(" ", -1);
                CommandLine.ParseResult parsed =
                        Pushbench.commandLine().parseArgs(words).subcommand();
                if (words[0].equals("run") && !parsed.isUsageHelpRequested()) {
                    assertThat(Planner.plan(RunCommand.options(parsed)).runs()).isNotEmpty();
                }
            });
        }
    }

    @Test
    void theHelpOfRunListsEachOptionOnceUnderAHeading() {
        assertThat(run("run", "--help")).isZero();

        assertThat(out.toString())
                .containsSubsequence(
                        "Examples:",
                        "Start with these:",
                        "  --clients N",
                        "Traffic:",
                        "Bad networks",
                        "  --jitter TIME")
                .contains("Default: 0%.")
                .doesNotContain("%%");
        assertThat(out.toString().lines().filter(line -> line.startsWith("  --")))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @CsvSource(delimiter = '|', textBlock = """
            pushbench mon                        | monitor
            pushbench run --dry                  | --dry-run
            pushbench run --quick --transports l | long-poll
            pushbench run --quick --objective.l  | --objective.loss
            pushbench run --scenario br          | broadcast
            pushbench run --plan roo             | rooms
            pushbench run --target pushb         | pushbench
            pushbench init mq                    | mqtt
            """)
    void bashCompletes(String typed, String offered) throws Exception {
        assertThat(run("completion")).isZero();
        Path script = Files.writeString(folder.resolve("completion"), out.toString());
        Process bash = new ProcessBuilder("bash", "-c", """
                source "$0"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_pushbench; echo "${COMPREPLY[@]}"
                """, script.toString(), typed)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)
                        .strip()
                        .split(" ", -1))
                .contains(offered);
    }

    @Test
    void listsEveryPlanAndEveryOption() {
        assertThat(run("plans")).isZero();
        assertThat(out.toString()).hasLineCount(BuiltInPlans.NAMES.size());
        assertThat(run("run", "--help")).isZero();
        assertThat(Setting.values()).allMatch(setting -> out.toString().contains("--" + setting.key()));
    }

    @Test
    void aMistakeComesWithHowItsFileWasRead() throws IOException {
        Path plan = Files.writeString(folder.resolve("old.yaml"), "durée: 5s", Charset.forName("windows-1252"));

        assertThat(run("run", "--plan", plan.toString())).isEqualTo(2);
        assertThat(run("check", plan.toString())).isEqualTo(2);

        assertThat(err.toString().lines().filter(line -> line.endsWith("is read as Windows-1252.")))
                .hasSize(2);
    }

    private static MadeResult ws(double... millis) {
        return new MadeResult().with(MadeRun.of("ws", 10).repeats(millis));
    }

    private String store(String name, MadeResult result) {
        ResultFile.write(folder.resolve(name), result.build());
        return folder.resolve(name).toString();
    }

    private int run(String... arguments) {
        return Pushbench.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }
}
