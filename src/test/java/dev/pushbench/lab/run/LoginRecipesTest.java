package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LoginServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.report.RunDetails;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.TargetLauncher;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes the recipes from the manual, and runs them against a server that demands each login. */
@Timeout(120)
class LoginRecipesTest {
    private static final Loops LOOPS = new Loops(2);
    private static final String TICKET = "A single-use ticket";
    private static final String FORM = "A form with a CSRF token";

    private final LoginServer logins = new LoginServer();

    @TempDir
    Path folder;

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    @AfterEach
    void stopServer() {
        logins.close();
    }

    private String recipe(String heading) throws IOException {
        Matcher block = Pattern.compile("(?s)## " + heading + "\n.*?```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/logins.md")));
        assertThat(block.find()).as(heading).isTrue();
        return block.group(1).replaceAll("https://\\w+\\.example\\.test", logins.url());
    }

    private Server server(String text, String password) throws IOException {
        Files.writeString(
                folder.resolve("users.csv"), "name,password,token\nalice," + password + "," + password + "\n");
        Path file = Files.writeString(folder.resolve("shop.yaml"), text);
        return TargetLauncher.start(
                TargetFile.read(file, Map.of("CLIENT_SECRET", LoginServer.CLIENT_SECRET)),
                Cores.unpinned().forServer(new Settings(Map.of())),
                folder);
    }

    private static RunResult chat(Server server, String transport) {
        return PlainDriver.drive(Run.measured(
                Specs.run("scenario=chat clients=3 rate=10 duration=1s objective=p99=1m transports=" + transport),
                server,
                LOOPS,
                Observer.NONE));
    }

    private static String check(Server server, boolean passes) {
        StringBuilder printed = new StringBuilder();
        boolean passed = Check.passes(
                server, Duration.ofSeconds(20), line -> printed.append(line).append('\n'));
        assertThat(passed).as("%s", printed).isEqualTo(passes);
        return printed.toString();
    }

    @ParameterizedTest
    @CsvSource({
        FORM + ", sse, 2 (POST /login), 3",
        "OAuth client credentials, sse, 1 (POST http, 1",
        TICKET + ", ws, 1 (POST /tickets), 3",
        "A SignalR-style negotiation, ws, 1 (POST /chat/negotiate), 3"
    })
    void eachRecipeGetsInAndShowsNoSecret(String heading, String transport, String lastStep, int requests)
            throws IOException {
        try (Server server = server(recipe(heading), LoginServer.PASSWORD)) {
            String printed = check(server, true);
            RunResult run = chat(server, transport);

            assertThat(printed)
                    .contains("* before step " + lastStep, "ms, and saved ")
                    .containsPattern("before +step 1 .* ok");
            assertThat(run.reasons()).isEmpty();
            assertThat(run.delivery()).isEqualTo(new Delivery(90, 90, 0, 0, 0, 0, 0, 0, 0, 0));
            assertThat(run.before())
                    .last()
                    .satisfies(step -> assertThat(step.step()).startsWith(lastStep));
            assertThat(run.before())
                    .allSatisfy(step -> assertThat(step.timeMs().count()).isEqualTo(requests));
            assertThat(printed + run).doesNotContain(LoginServer.HANDED_OUT, "s3cret", "pa55");
        }
    }

    @Test
    void aSavedUrlIsUsedAndNoPartOfItIsShown() throws IOException {
        String negotiation = recipe("A SignalR-style negotiation");
        String text = negotiation.substring(0, negotiation.indexOf("before:"))
                + recipe("An address from the server")
                + negotiation.substring(negotiation.indexOf("  open:"));
        try (Server server = server(text, LoginServer.PASSWORD)) {
            assertThat(check(server, true)).contains("> GET ***").doesNotContain(LoginServer.HANDED_OUT);
        }
    }

    @Test
    void theTimeOfAStepIsNoPartOfTheTimeToConnect() throws IOException {
        logins.ticketDelay = Duration.ofSeconds(2);
        try (Server server = server(recipe(TICKET), LoginServer.PASSWORD)) {
            RunResult run = chat(server, "ws");

            assertThat(run.before().get(0).timeMs().p50()).isGreaterThan(1990);
            assertThat(run.connectMs().p50()).isLessThan(1990);
            assertThat(RunDetails.of(List.of(run, run)))
                    .anyMatch(line -> line.startsWith("before step 1 (POST /tickets): 6 requests, p50 "));
        }
    }

    @Test
    void aWrongPasswordFailsTheCheckAndTheRunAtItsStep() throws IOException {
        String cause =
                "before step 2 (POST /login): the server answered 200 with a reply that does not count as success (<form>";
        try (Server server = server(recipe(FORM), "wr0ng-one")) {
            String printed = check(server, false);
            RunResult run = chat(server, "sse");

            assertThat(printed).contains("FAILED at subscribe: " + cause);
            assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
            assertThat(run.reasons()).anyMatch(reason -> reason.contains(cause));
            assertThat(printed + run).doesNotContain(LoginServer.HANDED_OUT, "wr0ng");
        }
    }
}
